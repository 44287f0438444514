import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf } from "../../core/errors.js";
import { textOf } from "../../settings/files.js";
import { readSettings } from "../../settings/settings.js";
import { jsonAt } from "../../text/json-edit.js";
import { parseJson } from "../../text/parse-json.js";
import { at, listAt, stringAt } from "../payload.js";
import { readHostFile, within } from "./host-files.js";
import type { Installation, Registration } from "./installation.js";
import { thisLauncher } from "./launcher.js";
import type { Part, Patch } from "./patches.js";
import { REGISTRATIONS } from "./registrations.js";

export interface HostState {
  host: string;
  title: string;
  scope: "user" | "project";
  /** The files that hold a patch of sayso's. */
  files: string[];
  nudge: boolean;
  tools: boolean;
  /** Each says what is wrong, and the fix on a second line. */
  problems: string[];
}

/** The file in which the host's own command, such as `cmd mods add`, has listed sayso. */
export function addedAsPackage({ packages }: Registration, installation: Installation): string | undefined {
  if (!packages) return undefined;
  const { file, list } = packages(installation);
  const isSayso = (source: string): boolean =>
    /^(?:npm:)?sayso(?:@|$)/.test(source) ||
    [dirname(file), installation.project ?? "."].some(
      (base) => at(parseJson(textOf(join(resolve(base, source), "package.json"))), "name") === "sayso",
    );
  const sources = listAt(within(file, () => jsonAt(readHostFile(file).text, list)));
  return sources.some((source) => isSayso(stringAt(source, "source") ?? String(source))) ? file : undefined;
}

/** The variable that the user has named for a key. Broken settings are not a host's problem. */
function namedKeyVariable(): string | undefined {
  try {
    return readSettings().decisions.api_key_env;
  } catch {
    return undefined;
  }
}

function stateOf(registration: Registration & { name: string }, installation: Installation): HostState {
  const { name: host, title } = registration;
  const again = `Run sayso install ${host}${installation.project ? " --project" : ""} again.`;
  const provided: Pick<Patch, "file" | "provides">[] = [];
  const problems = new Set<string>();
  const look = (find: () => void): void => {
    try {
      find();
    } catch (error) {
      problems.add(messageOf(error).replace(" Nothing was changed.", ""));
    }
  };
  const patches = registration.patches(installation);
  for (const { file, provides, find } of patches) {
    look(() => {
      const found = within(file, () => find(readHostFile(file).text));
      if (!found) return;
      provided.push({ file, provides });
      for (const path of found.paths)
        if (!existsSync(path)) problems.add(`${file} runs ${path}, which is gone\n${again}`);
      const key = namedKeyVariable();
      if (key && found.passes?.includes(key) === false) problems.add(`${file} does not pass ${key} on\n${again}`);
    });
  }
  look(() => {
    const file = addedAsPackage(registration, installation);
    // A package takes the place of the loader, which is the first patch.
    if (file) provided.push({ file, provides: patches[0]?.provides ?? [] });
  });
  const files = [...new Set(provided.map(({ file }) => file))];
  const has = (part: Part): boolean => provided.some(({ provides }) => provides.includes(part));
  const scope = installation.project ? "project" : "user";
  return { host, title, scope, files, nudge: has("nudge"), tools: has("tools"), problems: [...problems] };
}

/** Each host's state for the user, and also for the project if sayso is installed there or a file is broken. */
export function hostStates(project = process.cwd()): HostState[] {
  const launcher = thisLauncher();
  return REGISTRATIONS.flatMap((registration) => {
    const user = stateOf(registration, launcher);
    const here = stateOf(registration, { ...launcher, project });
    // In the home folder, a project's files are the user's.
    const differs =
      here.files.some((file) => !user.files.includes(file)) ||
      (here.files.length === 0 && here.problems.some((problem) => !user.problems.includes(problem)));
    return differs ? [user, here] : [user];
  });
}

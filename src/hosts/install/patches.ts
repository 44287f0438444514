import { fileURLToPath, pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { FileError } from "../../core/errors.js";
import { isRecord, mapValues } from "../../core/records.js";
import { type Blanks, jsonAt, type Place, withJson, withoutJson } from "../../text/json-edit.js";
import { at, listAt, stringAt } from "../payload.js";
import { commandWords } from "./launcher.js";
import { tomlTable, withoutTomlTable, withTomlTable } from "./toml-edit.js";

export type Part = "nudge" | "tools";

/** What sayso has in a file. */
interface Found {
  /** The files that it runs. */
  paths: string[];
  /** The variables that it hands to the MCP server, in a host that withholds the others. */
  passes?: string[];
}

/** One thing that sayso keeps in one of a host's files. Each function takes the file's text, and none writes. */
export interface Patch {
  file: string;
  provides: readonly Part[];
  find(text: string): Found | undefined;
  /** The same text if the patch is there already. */
  add(text: string, blanks: Blanks): string;
  remove(text: string, blanks: Blanks): string;
}

type Members = Record<string, unknown>;

/** Members that `install` owns, and renews. The rest, such as a time-out, are the user's to change. */
const RENEWED = ["command", "args", "bash", "powershell", "shell"];

function renewed(name: string, theirs: unknown, ours: unknown): unknown {
  if (theirs === undefined || RENEWED.includes(name)) return ours;
  if (Array.isArray(ours) && Array.isArray(theirs)) return [...new Set([...theirs, ...ours])];
  return isRecord(ours) && isRecord(theirs) ? { ...ours, ...theirs } : theirs;
}

/** The members that must be written, each with its new value. */
const changes = (existing: unknown, wanted: Members): [string, unknown][] =>
  Object.entries(mapValues(wanted, (ours, name) => renewed(name, at(existing, name), ours))).filter(
    ([name, value]) => !isDeepStrictEqual(value, at(existing, name)),
  );

function renewJson(text: string, place: Place, wanted: Members, blanks: Blanks): string {
  const existing = jsonAt(text, place);
  if (!isRecord(existing)) return withJson(text, place, wanted, blanks);
  return changes(existing, wanted).reduce((rest, [key, value]) => withJson(rest, [...place, key], value, blanks), text);
}

/** Well above the nudge's own deadline. */
export const HOOK_SECONDS = 15;

/** Labels our hook, which is how it is known again after sayso has moved. */
export const HOOK_LABEL = "sayso nudge";

const isOurHook = (hook: unknown): boolean =>
  ["statusMessage", "name", "comment"].some((member) => at(hook, member) === HOOK_LABEL);

/** A hook among those of an event. All hosts but Copilot CLI keep them in groups. */
export function hookPatch(file: string, event: string, hook: Members, { grouped = true } = {}): Patch {
  const list = ["hooks", event];
  const places = (text: string): Place[] =>
    listAt(jsonAt(text, list)).flatMap((item, index) => {
      if (!grouped) return isOurHook(item) ? [[...list, index]] : [];
      return listAt(item, "hooks").flatMap((inner, nth) => (isOurHook(inner) ? [[...list, index, "hooks", nth]] : []));
    });
  return {
    file,
    provides: ["nudge"],
    find(text) {
      const [found] = places(text).map((place) => jsonAt(text, place));
      const command = stringAt(found, "command") ?? stringAt(found, "bash");
      return command === undefined ? undefined : { paths: commandWords(command).slice(0, 2) };
    },
    add(text, blanks) {
      // Last, because Codex records a hook's approval by its position.
      const last = [...list, listAt(jsonAt(text, list)).length, ...(grouped ? ["hooks", 0] : [])];
      return renewJson(text, places(text)[0] ?? last, hook, blanks);
    },
    remove: (text, blanks) => places(text).reduceRight((rest, place) => withoutJson(rest, place, blanks), text),
  };
}

/** A hook in a file of its own, which also states the version of its format. */
export function hookFilePatch(file: string, event: string, hook: Members): Patch {
  const patch = hookPatch(file, event, hook, { grouped: false });
  return {
    ...patch,
    add: (text, blanks) => patch.add(text.trim() === "" ? withJson(text, ["version"], 1, blanks) : text, blanks),
    remove(text, blanks) {
      const rest = patch.remove(text, blanks);
      const bare = rest !== text && isDeepStrictEqual(jsonAt(rest, []), { version: 1 });
      return bare ? withoutJson(rest, ["version"], blanks) : rest;
    },
  };
}

/** A server is ours if it runs what `install` writes, wherever sayso was then. */
function ourServer(server: unknown): Found | undefined {
  const words = [at(server, "command"), at(server, "args") ?? []].flat().map(String);
  if (!/[\\/]dist[\\/]cli\.js$/.test(words[1] ?? "") || words[2] !== "mcp") return undefined;
  return { paths: words.slice(0, 2) };
}

function checkFree(server: unknown): void {
  if (server === undefined || ourServer(server)) return;
  throw new FileError('has an MCP server named "sayso" that sayso install did not write\nRemove or rename that server');
}

/** The MCP server, in a JSON file. It is made only to be added, so that uninstall does not need sayso's settings. */
export function serverPatch(file: string, section: string, server: () => Members, { passing = false } = {}): Patch {
  const place = [section, "sayso"];
  return {
    file,
    provides: ["tools"],
    find(text) {
      const found = ourServer(jsonAt(text, place));
      return found && passing ? { ...found, passes: Object.keys(jsonAt(text, [...place, "env"]) ?? {}) } : found;
    },
    add(text, blanks) {
      checkFree(jsonAt(text, place));
      return renewJson(text, place, server(), blanks);
    },
    remove: (text, blanks) => (ourServer(jsonAt(text, place)) ? withoutJson(text, place, blanks) : text),
  };
}

/** The MCP server, in Codex's TOML. */
export function tomlServerPatch(file: string, server: () => Members): Patch {
  const name = ["mcp_servers", "sayso"];
  return {
    file,
    provides: ["tools"],
    find(text) {
      const table = tomlTable(text, name);
      const found = ourServer(table);
      return found && { ...found, passes: listAt(table, "env_vars").map(String) };
    },
    add(text) {
      const existing = tomlTable(text, name);
      checkFree(existing);
      return changes(existing, server()).reduce((rest, [key, value]) => withTomlTable(rest, name, key, value), text);
    },
    remove: (text) => (ourServer(tomlTable(text, name)) ? withoutTomlTable(text, name) : text),
  };
}

const LOADER_HEADING = "// Written by `sayso install`. `sayso uninstall` removes it.";

/** A file of our own, in the folder from which a host loads plugins. It only points at the built one. */
export function loaderPatch(file: string, plugin: string, provides: readonly Part[]): Patch {
  const isOurs = (text: string): boolean => text.startsWith(LOADER_HEADING);
  return {
    file,
    provides,
    find(text) {
      const url = isOurs(text) ? /"(file:[^"]+)"/.exec(text)?.[1] : undefined;
      return url === undefined ? undefined : { paths: [fileURLToPath(url)] };
    },
    add(text) {
      if (text.trim() !== "" && !isOurs(text)) throw new FileError("was not written by sayso install\nRename it");
      return `${LOADER_HEADING}\nexport { default } from ${JSON.stringify(pathToFileURL(plugin).href)};\n`;
    },
    remove: (text) => (isOurs(text) ? "" : text),
  };
}

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf, FileError, InvalidRequestError } from "../core/errors.js";
import { quote } from "../core/suggest.js";
import { replaceFile } from "../files/replace.js";
import { checkWritable, unwritable } from "../files/writable.js";
import { checkKey } from "./credentials.js";
import { dropLeftovers, settleKeys } from "./destination.js";
import { Draft, type SettingChanges } from "./draft.js";
import { type DecisionsSettings, endpointOf, namesProvider } from "./endpoint.js";
import { checkField, FIELDS, type Field, fieldNamed, type SettingValue, suggestField } from "./fields.js";
import { settingsFile, textOf } from "./files.js";
import { configFolder } from "./folders.js";
import { describeProblem, parseSettings, sectionOf } from "./parse.js";
import { readKeys, writeKeys } from "./stored-keys.js";

export interface ListedSetting extends Omit<Field, "check"> {
  /** What the file says. Never there for a secret. */
  value?: SettingValue;
  isSet: boolean;
  /** Whose key a secret is. */
  origin?: string;
}

/** The field of that name, or an `InvalidRequestError` with the likely spelling. */
export function knownField(name: string): Field {
  const field = fieldNamed(name);
  if (!field) throw new InvalidRequestError(`${quote(name)} is no setting\n${suggestField(name)}`);
  return field;
}

/** Every field with what the file says of it, and all that is wrong there. It holds no key, so it can be shown. */
export function listSettings(): { file: string; settings: ListedSetting[]; problems: string[] } {
  const file = settingsFile();
  const { values, problems } = parseSettings(textOf(file));
  const decisions: DecisionsSettings = sectionOf(values, "decisions");
  const origin = namesProvider(decisions) ? endpointOf(decisions).origin : undefined;
  const settings = FIELDS.map(({ check: _, ...field }) =>
    field.secret
      ? { ...field, isSet: values.has(field.name) || (origin !== undefined && readKeys().keys.has(origin)), origin }
      : { ...field, value: values.get(field.name), isSet: values.has(field.name) },
  );
  return { file, settings, problems: problems.map((problem) => describeProblem(file, problem)) };
}

function checkChanges(changes: SettingChanges): void {
  for (const [name, value] of Object.entries(changes)) {
    const field = knownField(name);
    const problem = value !== null && (checkField(field, value) ?? (field.secret && checkKey(String(value))));
    if (problem) throw new InvalidRequestError(`"${name}" ${problem}`);
  }
}

// Without a listener, proper-lockfile would turn a limit on file size into the end of the process, with no message.
process.on("SIGXFSZ", () => {});

/** Waits for any other save, longer than it takes for a killed one's lock to go stale. Gives the way to let go. */
async function takeLock(): Promise<() => Promise<void>> {
  const { lock } = await import("proper-lockfile");
  const lockfilePath = join(configFolder(), "config.lock");
  checkWritable(configFolder());
  try {
    mkdirSync(configFolder(), { recursive: true, mode: 0o700 });
    const retries = { retries: 1000, factor: 1, minTimeout: 25, randomize: true };
    return await lock(configFolder(), { lockfilePath, retries });
  } catch (error) {
    if (codeOf(error) !== "ELOCKED") throw unwritable(settingsFile(), error);
    throw new FileError(`another sayso is changing the settings\nIf none is running, delete ${lockfilePath}.`);
  }
}

/**
 * Changes settings and keeps the rest of the file, comments too. A key goes to a file of its own, bound to the
 * endpoint's origin. `keyShown` is the origin whose key the user saw. Returns what the user should be told.
 */
export async function changeSettings(changes: SettingChanges, keyShown?: string): Promise<string[]> {
  checkChanges(changes);
  const release = await takeLock();
  try {
    const file = settingsFile();
    const draft = new Draft(textOf(file), changes);
    dropLeftovers(draft);
    const keys = settleKeys(draft, keyShown);
    const { original, text, notes } = draft;
    if (text !== original) checkWritable(file);
    // The keys first, so that one on its way out of the settings is never in neither file.
    if (keys) writeKeys(keys);
    if (text !== original) replaceFile(file, text.endsWith("\n") ? text : `${text}\n`, { mode: 0o644 });
    return [...notes, ...parseSettings(text).problems.map((problem) => describeProblem(file, problem))];
  } finally {
    await release();
  }
}

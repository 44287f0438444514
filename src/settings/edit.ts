import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, FileError, InvalidRequestError, SettingsError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { quote } from "../core/suggest.js";
import { jsonAt, withJson, withoutJson } from "../text/json-edit.js";
import { type DecisionsSettings, endpointOf, hasOwnEndpoint, namesProvider } from "./endpoint.js";
import { checkField, FIELDS, type Field, fieldNamed, type SettingValue, suggestField } from "./fields.js";
import { keysFile, settingsFile, textOf } from "./files.js";
import { type Problem, parseSettings, sectionOf } from "./parse.js";
import { describeProblem } from "./settings.js";
import { checkKey, KEYS_VERSION, storedKeys } from "./stored-keys.js";

/** New values by their dotted names. Null takes a setting out. */
export type SettingChanges = Record<string, SettingValue | null>;

export interface ListedSetting extends Omit<Field, "check"> {
  /** What the file says. Never there for a secret. */
  value?: SettingValue;
  isSet: boolean;
}

const KEY = "decisions.api_key";
const KEY_VARIABLE = "decisions.api_key_env";

const decisionsIn = (text: string): DecisionsSettings => sectionOf(parseSettings(text).values, "decisions");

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
  const hasStoredKey = namesProvider(decisions) && storedKeys().has(endpointOf(decisions).origin);
  const settings = FIELDS.map(({ check: _, ...field }) =>
    field.secret
      ? { ...field, isSet: values.has(field.name) || hasStoredKey }
      : { ...field, value: values.get(field.name), isSet: values.has(field.name) },
  );
  return { file, settings, problems: problems.map((problem) => describeProblem(file, problem)) };
}

/** Replaces a file in one step, so that a running server never reads half of it. A link stays a link. */
function save(file: string, text: string, fixedMode?: number): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const existing = statSync(file, { throwIfNoEntry: false });
    const target = existing ? realpathSync(file) : file;
    const draft = `${target}.${process.pid}.tmp`;
    rmSync(draft, { force: true });
    writeFileSync(draft, text, { mode: fixedMode ?? existing?.mode ?? 0o644, flag: "wx" });
    renameSync(draft, target);
  } catch (error) {
    throw new FileError(`${file} cannot be written (${codeOf(error)})\nCheck its folder, or move it with SAYSO_HOME.`);
  }
}

function withSetting(text: string, name: string, value: SettingValue | null): string {
  const place = name.split(".");
  if (value === null) return withoutJson(text, place);
  const section = place.slice(0, -1);
  return withJson(isRecord(jsonAt(text, section)) ? text : withJson(text, section, {}), place, value);
}

function storeKey(origin: string, key: SettingValue | null): void {
  const keys = storedKeys();
  if (key !== null) keys.set(origin, String(key).trim());
  else if (!keys.delete(origin)) return;
  save(keysFile(), `${JSON.stringify({ version: KEYS_VERSION, keys: Object.fromEntries(keys) }, null, 2)}\n`, 0o600);
}

/** The settings that only repeat the preset which a change of provider leaves, and would keep the user with it. */
function repeatsOfOldPreset(before: DecisionsSettings, changes: SettingChanges): string[] {
  const provider = changes["decisions.provider"];
  const { preset } = endpointOf(before);
  if (typeof provider !== "string" || endpointOf({ provider }).preset === preset || hasOwnEndpoint(before)) return [];
  const repeats = { endpoint: true, wire: before.wire === preset.wire, model: before.model === preset.model };
  return Object.entries(repeats)
    .filter(([name, repeated]) => repeated && name in before && changes[`decisions.${name}`] === undefined)
    .map(([name]) => `decisions.${name}`);
}

function checkChanges(changes: SettingChanges): void {
  for (const [name, value] of Object.entries(changes)) {
    const field = knownField(name);
    const problem = value !== null && (checkField(field, value) ?? (field.secret && checkKey(String(value))));
    if (problem) throw new InvalidRequestError(`"${name}" ${problem}`);
  }
}

function refuseProblems(text: string, kind: Problem["kind"]): void {
  const problem = parseSettings(text).problems.find((found) => found.kind === kind);
  if (problem) throw new SettingsError(describeProblem(settingsFile(), problem));
}

/** A file's text while it is being changed, and what the user should be told. */
interface Draft {
  text: string;
  notes: string[];
}

function takeOut(draft: Draft, name: string, why: string): void {
  draft.text = withSetting(draft.text, name, null);
  draft.notes.push(`took out "${name}", ${why}`);
}

/** Stores a new key for the endpoint as it now is, and leaves every old one with the origin that it was for. */
function settleKeys(draft: Draft, before: DecisionsSettings, changes: SettingChanges): void {
  const key = changes[KEY];
  // A mistyped endpoint would bind the key to the wrong origin.
  if (key) refuseProblems(draft.text, "wrong");
  const after = decisionsIn(draft.text);
  const [oldOrigin, origin] = [endpointOf(before).origin, endpointOf(after).origin];
  const moved = origin !== oldOrigin;
  if (after.api_key_env !== undefined && after.api_key_env === before.api_key_env && (moved || key)) {
    takeOut(draft, KEY_VARIABLE, moved ? `which named the key for ${oldOrigin}` : "so that this key is used");
  }
  if (after.api_key !== undefined && (moved || key !== undefined || changes[KEY_VARIABLE])) {
    if (key === undefined || moved) storeKey(oldOrigin, after.api_key);
    draft.text = withSetting(draft.text, KEY, null);
  }
  if (key !== undefined) storeKey(origin, key);
  if (key) {
    if (!namesProvider(decisionsIn(draft.text))) draft.text = withSetting(draft.text, "decisions.provider", "openai");
    draft.notes.push(`the key is in ${keysFile()}, and is sent to ${origin} only`);
  } else if (moved && namesProvider(before) && storedKeys().has(oldOrigin)) {
    draft.notes.push(`the stored key stays with ${oldOrigin}, and is not sent to the new endpoint`);
  }
}

/**
 * Changes settings and keeps the rest of the file, comments too. A key goes to a file of its own, bound to the
 * endpoint's origin; a change of origin leaves the old key behind. Returns what the user should be told.
 */
export function changeSettings(changes: SettingChanges): string[] {
  checkChanges(changes);
  const file = settingsFile();
  const original = textOf(file);
  refuseProblems(original, "unreadable");
  const before = decisionsIn(original);
  const draft: Draft = { text: original, notes: [] };
  for (const [name, value] of Object.entries(changes)) {
    if (name !== KEY) draft.text = withSetting(draft.text, name, value);
  }
  for (const name of repeatsOfOldPreset(before, changes)) takeOut(draft, name, "which belonged to the last provider");
  if (changes["decisions.provider"] && changes["decisions.endpoint"] === undefined && hasOwnEndpoint(before)) {
    draft.notes.push(`requests still go to ${before.endpoint}, until "decisions.endpoint" is unset`);
  }
  settleKeys(draft, before, changes);
  const { text, notes } = draft;
  if (text !== original) save(file, text.endsWith("\n") ? text : `${text}\n`);
  return [...notes, ...parseSettings(text).problems.map((problem) => describeProblem(file, problem))];
}

import { SettingsError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { parseJson } from "../text/parse-json.js";
import { keysFile, textOf } from "./files.js";

export const KEYS_VERSION = 1;

/** What is wrong with a key that could not be sent in a header, if anything. */
export const checkKey = (key: string): string | undefined =>
  /^[!-~]+$/.test(key.trim())
    ? undefined
    : "is malformed: it holds a space, a line break or a character outside ASCII\nCopy it again.";

/** The keys that `sayso config set` stored, each under the only origin that it may be sent to. */
export function storedKeys(): Map<string, string> {
  const file = keysFile();
  const text = textOf(file);
  if (text === "") return new Map();
  const stored = parseJson(text);
  if (isRecord(stored) && typeof stored.version === "number" && stored.version > KEYS_VERSION) {
    throw new SettingsError(`${file} was written by a newer sayso\nUpgrade sayso.`);
  }
  if (!isRecord(stored) || !isRecord(stored.keys)) {
    throw new SettingsError(`${file} is damaged\nDelete it, and run \`sayso config set decisions.api_key\` again.`);
  }
  return new Map(Object.entries(stored.keys).map(([origin, key]) => [origin, String(key)]));
}

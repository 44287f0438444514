import { chmodSync, existsSync } from "node:fs";
import { SettingsError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { replaceFile } from "../files/replace.js";
import { parseJson } from "../text/parse-json.js";
import { keysFile, textOf } from "./files.js";

const VERSION = 1;

export interface StoredKeys {
  /** Each key, under the only origin that it may be sent to. */
  keys: Map<string, string>;
  /** The origin that an `unset` of the provider or endpoint left, so that an `unset` of the key can follow. */
  left?: string;
}

/** What `sayso config set` has stored. */
export function readKeys(): StoredKeys {
  const file = keysFile();
  const text = textOf(file);
  if (text === "") return { keys: new Map() };
  const stored = parseJson(text);
  if (isRecord(stored) && typeof stored.version === "number" && stored.version > VERSION) {
    throw new SettingsError(`${file} was written by a newer sayso\nUpgrade sayso.`);
  }
  if (!isRecord(stored) || !isRecord(stored.keys)) {
    throw new SettingsError(`${file} is damaged\nDelete it, and run \`sayso config set decisions.api_key\` again.`);
  }
  const keys = new Map(Object.entries(stored.keys).map(([origin, key]) => [origin, String(key)]));
  return { keys, left: typeof stored.left === "string" ? stored.left : undefined };
}

export function writeKeys({ keys, left }: StoredKeys): void {
  const file = keysFile();
  const text = `${JSON.stringify({ version: VERSION, keys: Object.fromEntries(keys), left }, null, 2)}\n`;
  if (existsSync(file)) chmodSync(file, 0o600);
  replaceFile(file, text, { mode: 0o600 });
}

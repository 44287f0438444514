import { rmSync } from "node:fs";
import { join } from "node:path";
import { FileError } from "../../core/errors.js";
import { isRecord } from "../../core/records.js";
import { replaceFile } from "../../files/replace.js";
import { dataFolder } from "../../settings/folders.js";
import type { Blanks } from "../../text/json-edit.js";
import { parseJson } from "../../text/parse-json.js";
import { readHostFile } from "./host-files.js";

const VERSION = 1;

export type Receipt = ReturnType<typeof openReceipt>;

/**
 * Uninstall removes whatever it leaves empty, so this notes what was empty before install: a folder, a file or a
 * member of one. Most installs meet none, and write no receipt.
 */
export function openReceipt() {
  const file = readHostFile(join(dataFolder(), "found-empty.json"));
  const stored = file.exists ? parseJson(file.text) : { version: VERSION, blanks: {} };
  if (!isRecord(stored) || stored.version !== VERSION || !isRecord(stored.blanks)) {
    throw new FileError(`${file.path} is damaged, or from a newer sayso\nUpgrade sayso, or delete that file.`);
  }
  const blanks = new Map(Object.entries(stored.blanks).map(([key, text]) => [key, String(text)]));
  const keep = (key: string, text: string): void => void blanks.set(key, text);
  function take(key: string): string | undefined {
    const text = blanks.get(key);
    blanks.delete(key);
    return text;
  }
  return {
    // For a whole file or folder.
    keep,
    take,
    /** For what is within a file. */
    within: (path: string): Blanks => ({
      keep: (place, text) => keep(`${path}#${place.join("/")}`, text),
      take: (place) => take(`${path}#${place.join("/")}`),
    }),
    save(): void {
      const text = `${JSON.stringify({ version: VERSION, blanks: Object.fromEntries(blanks) }, null, 2)}\n`;
      if (blanks.size === 0) rmSync(file.path, { force: true });
      else if (text !== file.text) replaceFile(file.path, text, { mode: 0o600 });
    },
  };
}

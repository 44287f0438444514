import { readFileSync } from "node:fs";
import { codeOf, FileError } from "../../core/errors.js";

const BOM = "\uFEFF";

export interface HostFile {
  path: string;
  exists: boolean;
  /** Without the byte-order mark, which is put back on saving. */
  text: string;
  mark: string;
}

export function readHostFile(path: string): HostFile {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
    const mark = text.startsWith(BOM) ? BOM : "";
    return { path, exists: true, text: text.slice(mark.length), mark };
  } catch (error) {
    const code = codeOf(error);
    if (code === "ENOENT") return { path, exists: false, text: "", mark: "" };
    if (code?.startsWith("ERR_ENCODING")) throw new FileError(`${path} is not UTF-8\nSave it as UTF-8, and try again.`);
    throw new FileError(`${path} cannot be read (${code})\nCheck that it is a file, and is yours.`);
  }
}

/** Runs an edit or a look-up, whose errors say what is wrong with a text, and names the file in them. */
export function within<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    const [what, fix = "Fix that"] = error.message.split("\n");
    throw new FileError(`${path} ${what}\n${fix}, and try again. Nothing was changed.`);
  }
}

import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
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

const unwritable = (path: string, error: unknown): FileError =>
  new FileError(`${path} cannot be written (${codeOf(error)})\nMake it and its folder writable, and try again.`);

/** Throws unless the file, or else the nearest folder that is there, can be written. */
export function checkWritable(path: string): void {
  let nearest = path;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  try {
    accessSync(nearest, constants.W_OK);
  } catch (error) {
    throw unwritable(path, error);
  }
}

/** Writes through links. A file that is there keeps its mode and owner, and a crash cannot leave it cut short. */
export function saveHostFile({ path, exists, mark }: HostFile, text: string, newMode: number): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (exists) writeFileAtomic.sync(path, mark + text);
    else writeFileSync(path, text, { mode: newMode });
  } catch (error) {
    throw unwritable(path, error);
  }
}

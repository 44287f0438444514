// The one way in which sayso writes a user's file: a draft beside it is moved into place once it is whole on disk.
import {
  chmodSync,
  chownSync,
  closeSync,
  createWriteStream,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf } from "../core/errors.js";
import { checkWritable, unwritable } from "./writable.js";

export interface ReplaceOptions {
  /** For a new file, less the umask. One that is there keeps its own. */
  mode?: number;
}

/** The file that a path leads to, through links, also if it is not there yet. */
export function targetOf(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

/** Moves a finished file over `path`, which keeps its link, mode and owner. Both must be on one file system. */
export function moveIntoPlace(draft: string, path: string): void {
  const target = targetOf(path);
  const handle = openSync(draft, "r+");
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
  const old = statSync(target, { throwIfNoEntry: false });
  if (old) {
    chmodSync(draft, old.mode);
    try {
      chownSync(draft, old.uid, old.gid);
    } catch {
      // Only root may give a file away.
    }
  }
  renameSync(draft, target);
}

function draftFor(path: string, { mode = 0o666 }: ReplaceOptions): { draft: string; mode: number } {
  const target = targetOf(path);
  mkdirSync(dirname(target), { recursive: true });
  const draft = join(dirname(target), `.sayso-${crypto.randomUUID()}.tmp`);
  return { draft, mode: statSync(target, { throwIfNoEntry: false }) ? 0o600 : mode };
}

const explained = (path: string, error: unknown): unknown => (codeOf(error) ? unwritable(path, error) : error);

/** Leaves the file whole or untouched, whatever stops the writing. */
export function replaceFile(path: string, content: string | Uint8Array, options: ReplaceOptions = {}): void {
  checkWritable(path);
  const { draft, mode } = draftFor(path, options);
  try {
    writeFileSync(draft, content, { mode, flag: "wx" });
    moveIntoPlace(draft, path);
  } catch (error) {
    throw explained(path, error);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The same for content that comes in pieces. A device or a pipe, such as /dev/stdout, is written to as it is. */
export async function replaceFileFrom(
  path: string,
  pieces: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
  options: ReplaceOptions = {},
): Promise<void> {
  checkWritable(path);
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
    return pipeline(pieces, createWriteStream(path)).catch((error) => Promise.reject(explained(path, error)));
  }
  const { draft, mode } = draftFor(path, options);
  try {
    await pipeline(pieces, createWriteStream("", { fd: openSync(draft, "wx", mode) }));
    moveIntoPlace(draft, path);
  } catch (error) {
    throw explained(path, error);
  } finally {
    rmSync(draft, { force: true });
  }
}

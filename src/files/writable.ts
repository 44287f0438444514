// Whether a file may be written. Asked before the work, so that none is lost to a wrong path.
import { accessSync, constants, existsSync, fstatSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, FileError, InvalidRequestError } from "../core/errors.js";

const NO_ROOM = ["ENOSPC", "EFBIG", "EDQUOT"];

export function unwritable(path: string, error: unknown): FileError {
  const code = codeOf(error) ?? "";
  const fix = NO_ROOM.includes(code) ? "Make room for it" : "Make it and its folder writable";
  return new FileError(`${path} cannot be written (${code})\n${fix}, and try again.`);
}

/** Throws unless the file, or else the nearest folder that is there, can be written. */
export function checkWritable(path: string): void {
  let nearest = path;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  try {
    // The slash fails where a file stands in the place of a folder.
    accessSync(nearest === path ? path : `${nearest}/`, constants.W_OK);
  } catch (error) {
    throw unwritable(path, error);
  }
}

const statOf = (path: string): Stats | undefined =>
  path === "-" ? fstatSync(0) : statSync(path, { throwIfNoEntry: false });

export interface OutputOptions {
  /** The files that the command reads, `-` for stdin. Not even `overwrite` replaces one, under any of its names. */
  reads: readonly string[];
  overwrite?: boolean;
}

/** Throws unless a command may write its `--out`. An empty file, a device and a pipe hold nothing to lose. */
export function checkOutput(out: string, { reads, overwrite }: OutputOptions): void {
  checkWritable(out);
  const there = statOf(out);
  if (out === "" || there?.isDirectory()) {
    throw new InvalidRequestError("--out must name a file, not a folder\nAdd the file's name.");
  }
  if (!there?.isFile()) return;
  if (reads.map(statOf).some((read) => read?.ino === there.ino && read.dev === there.dev)) {
    throw new InvalidRequestError(`--out ${out} is a file that this command reads\nGive the output a file of its own.`);
  }
  if (there.size > 0 && !overwrite) {
    throw new InvalidRequestError(`${out} already exists\nName another --out, or add --overwrite to replace it.`);
  }
}

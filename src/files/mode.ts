import { chmodSync, fstatSync, statSync } from "node:fs";
import { dirname } from "node:path";

/** The mode of a file that nobody can read who could not read the input. One that is there loses what it has beyond that. */
export function narrowedMode(file: string, target: string): number {
  const input = file === "-" ? fstatSync(0) : statSync(file);
  // Who may read what came through a pipe is not known.
  if (!input.isFile()) return 0o600;
  const there = statSync(target, { throwIfNoEntry: false });
  const groups = there ? [there.gid] : [statSync(dirname(target), { throwIfNoEntry: false })?.gid, process.getegid?.()];
  const isShared = input.mode & 0o040 && groups.every((group) => group === input.gid);
  const readers = input.mode & 0o004 ? 0o777 : isShared ? 0o770 : 0o700;
  if (there && there.mode & 0o777 & ~readers) chmodSync(target, there.mode & readers);
  return (input.mode & readers & 0o666) | 0o600;
}

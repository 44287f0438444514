import { createReadStream, existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { FileError } from "../core/errors.js";
import { narrowedMode } from "../files/mode.js";
import { replaceFileFrom, targetOf } from "../files/replace.js";
import { checkOutput } from "../files/writable.js";
import { fileDigest } from "./source.js";
import type { Store } from "./store.js";

/** Where a batch's rows go. */
export interface Destination {
  /** For a file, the folder beside it that keeps the progress. */
  folder?: string;
  /** Throws if something is there that may not be replaced. */
  checkFree(store: Store): Promise<void>;
  deliver(draft: string, store: Store): Promise<void>;
}

export interface DestinationOptions {
  file: string;
  /** Where the questions came from, so that `out` cannot replace it. */
  questionsFile?: string;
  /** By default, and for `-`, stdout. */
  out?: string;
  overwrite?: boolean;
}

export const isStdout = (out = "-"): boolean => out === "-" || out === "/dev/stdout";

export function destinationOf({ file, questionsFile = file, out = "-", overwrite }: DestinationOptions): Destination {
  const free = async (): Promise<void> => {};
  if (isStdout(out)) return { checkFree: free, deliver: (draft) => pipeline(createReadStream(draft), process.stdout) };
  const reads = [file, questionsFile];
  checkOutput(out, { reads, overwrite: true });
  if (statSync(out, { throwIfNoEntry: false })?.isFile() === false) {
    return { checkFree: free, deliver: (draft) => replaceFileFrom(out, createReadStream(draft)) };
  }
  const target = targetOf(out);
  if (!existsSync(dirname(target))) {
    throw new FileError(`cannot write ${out}: its folder is not there\nMake the folder, or name another --out.`);
  }
  const present = async (): Promise<string> => (existsSync(target) ? fileDigest(target) : "none");
  async function checkFree(store: Store): Promise<void> {
    // What this batch wrote while it was not done may be replaced, unless someone has worked on it since.
    const ours = store.fact("outputs")?.split(" ");
    checkOutput(out, { reads, overwrite: overwrite || ours?.includes(await present()) });
  }
  return {
    folder: `${target === resolve(out) ? out : target}.progress`,
    checkFree,
    async deliver(draft, store) {
      await checkFree(store);
      // Both are noted, since a kill may come before or after the move.
      store.note({ outputs: `${await present()} ${await fileDigest(draft)}` });
      await replaceFileFrom(out, createReadStream(draft), { mode: narrowedMode(file, target) });
    },
  };
}

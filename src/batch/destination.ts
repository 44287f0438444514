import { chmodSync, createReadStream, createWriteStream, fstatSync, rmSync, type Stats, statSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rename } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import { fileDigest } from "./source.js";
import type { Store } from "./store.js";

/** Where a batch's rows go, and the folder in which it works until they are all there. */
export interface Destination {
  folder: string;
  /** Whether a later run of the same command finds the folder. */
  isResumable: boolean;
  /** Throws if something is there that may not be replaced. */
  checkFree(store: Store): Promise<void>;
  /** Moves a finished file into place. */
  deliver(finished: string, store: Store): Promise<void>;
}

export interface DestinationOptions {
  /** By default, and for `-`, stdout. */
  out?: string;
  overwrite?: boolean;
  /** The files that the batch reads, which not even `overwrite` replaces. */
  reads: readonly string[];
}

const statOf = (path: string): Stats | undefined =>
  path === "-" ? fstatSync(0) : statSync(path, { throwIfNoEntry: false });

/** A folder that goes when the process does, even if that is cut short by a reader such as `head`. */
export async function temporaryFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "sayso-batch-"));
  process.once("exit", () => {
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch {
      // Windows keeps a file that is still open.
    }
  });
  return folder;
}

async function streamDestination(open: () => NodeJS.WritableStream): Promise<Destination> {
  return {
    folder: await temporaryFolder(),
    isResumable: false,
    checkFree: async () => {},
    deliver: (finished) => pipeline(createReadStream(finished), open()),
  };
}

async function fileDestination(out: string, overwrite: boolean): Promise<Destination> {
  // A link is written through, not replaced.
  const target = statOf(out) && (await realpath(out)) !== resolve(out) ? await realpath(out) : out;
  const folder = `${target}.progress`;
  try {
    await mkdir(folder, { mode: 0o700 });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") {
      throw new FileError(
        `cannot write ${out}: ${messageOf(error)}\nGive --out a path in a folder that you may write to.`,
      );
    }
  }
  const present = async (): Promise<string | undefined> => (statOf(target)?.size ? fileDigest(target) : undefined);
  const checkFree = async (store: Store): Promise<void> => {
    const digest = overwrite ? undefined : await present();
    // What this batch wrote while some rows had failed is not finished, unless someone has worked on it since.
    if (digest === undefined || store.fact("outputs")?.includes(digest)) return;
    throw new InvalidRequestError(`${out} already exists\nName another --out, or add --overwrite to replace it.`);
  };
  return {
    folder,
    isResumable: true,
    checkFree,
    async deliver(finished, store) {
      await checkFree(store);
      // Both are noted, since a kill may come before or after the move.
      store.note("outputs", [await present(), await fileDigest(finished)].join(" "));
      const mode = statOf(target)?.mode;
      if (mode !== undefined) chmodSync(finished, mode);
      await rename(finished, target);
    },
  };
}

export async function openDestination({
  out = "-",
  overwrite = false,
  reads,
}: DestinationOptions): Promise<Destination> {
  if (out === "-") return streamDestination(() => process.stdout);
  const there = statOf(out);
  if (out === "" || there?.isDirectory()) {
    throw new InvalidRequestError("--out must name a file, not a folder\nAdd a name such as answered.csv.");
  }
  if (there && !there.isFile()) return streamDestination(() => createWriteStream(out));
  if (there && reads.map(statOf).some((read) => read?.ino === there.ino && read.dev === there.dev)) {
    throw new InvalidRequestError(
      `--out ${out} is a file that this batch reads\nGive the answers a file of their own.`,
    );
  }
  return fileDestination(out, overwrite);
}

import { closeSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { unwritable } from "../files/writable.js";

/** A run's passing copies of the user's rows, which only that user can read. */
export class Scratch {
  readonly #folder: string;
  readonly #files: { path: string; handle: number }[] = [];

  constructor(folder: string) {
    this.#folder = folder;
    process.once("exit", this.close);
  }

  /** The path of a new, empty file. Linux can open one that has no name, so there not even a kill leaves it behind. */
  file(): string {
    const path = join(this.#folder, `.sayso-${crypto.randomUUID()}.tmp`);
    try {
      const handle = openSync(path, "wx", 0o600);
      this.#files.push({ path, handle });
      if (process.platform !== "linux") return path;
      rmSync(path);
      return `/proc/self/fd/${handle}`;
    } catch (error) {
      throw unwritable(this.#folder, error);
    }
  }

  readonly close = (): void => {
    process.off("exit", this.close);
    for (const { path, handle } of this.#files.splice(0)) {
      closeSync(handle);
      rmSync(path, { force: true });
    }
  };
}

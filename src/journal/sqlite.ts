import { createRequire } from "node:module";
import type Libsql from "libsql";
import { messageOf, SaysoError } from "../core/errors.js";
import { packageFile } from "../settings/folders.js";

export type Sqlite = Libsql.Database;

let loaded: typeof Libsql | undefined;

/** Loads SQLite, which is native code: some platforms have no build of it, and no bundle can hold it. */
export function loadSqlite(): typeof Libsql {
  if (loaded) return loaded;
  const manifest = packageFile("package.json");
  try {
    const libsql: typeof Libsql = createRequire(manifest)("libsql");
    loaded = libsql;
    return libsql;
  } catch (error) {
    const reason = messageOf(error).split("\n")[0];
    throw new SaysoError(
      `the journal and batches are unavailable, as SQLite does not load on ${process.platform}-${process.arch}: ${reason}\nInstall sayso on this machine, with its optional packages. On Windows arm64, use the x64 build of Node.`,
      { cause: error },
    );
  }
}

import Database from "libsql";
import { codeOf, FileError, messageOf } from "../core/errors.js";
import type { Usage } from "../core/model.js";
import type { Reply } from "../run/reply.js";

const VERSION = 1;

const SCHEMA = `
  BEGIN;
  CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE replies (key TEXT NOT NULL UNIQUE, failed_in_run INTEGER, reply TEXT NOT NULL);
  PRAGMA user_version = ${VERSION};
  COMMIT;`;

// The exclusive lock keeps a second run out, and dies with its process. A commit reaches the system at once, which is
// enough to survive a kill; only checkpoints wait for the disk, so they are made rare.
const SETUP = `
  PRAGMA locking_mode = EXCLUSIVE;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA wal_autocheckpoint = 16000;
  BEGIN EXCLUSIVE; COMMIT;`;

/** What is noted beside the replies. */
type Fact = "run" | "id" | "questions" | "model" | "modelName" | "input" | "outputs";

/** Where a text stands: not asked, failed in an earlier run and so due again, or done with for this run. */
export type Standing = "new" | "due" | "settled";

/** A batch's replies by text, in SQLite, so that they outlive the process and take no memory. */
export interface Store {
  fact(name: Fact): string | undefined;
  note(name: Fact, value: string): void;
  standing(key: string): Standing;
  reply(key: string): Reply | undefined;
  /** Once this returns, the reply survives a kill; after `begin`, once `commit` does. */
  keep(key: string, reply: Reply): void;
  begin(): void;
  commit(): void;
  /** How many texts have answers. */
  answered(): number;
  isEmpty(): boolean;
  usage(): Usage;
  /** Forgets every reply. */
  clear(): void;
  /** A store that is about to be deleted need not wait for the disk. */
  close(how: { durably: boolean }): void;
}

/** Prepares a query, and gives a function that runs it for its first row. */
function query<Cells extends unknown[]>(db: Database.Database, sql: string): (...values: string[]) => Partial<Cells> {
  const statement = db.prepare(sql).raw();
  // The query says what its cells are; with no row, each is undefined.
  return (...values) => (statement.get(values) ?? []) as Partial<Cells>;
}

function release(db: Database.Database): void {
  // libsql holds the file until its statements are collected, so the log and the lock are given up by hand.
  db.exec("PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; SELECT count(*) FROM sqlite_master;");
  db.close();
}

function connect(path: string): Database.Database {
  try {
    const db = new Database(path);
    db.exec(SETUP);
    return db;
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") {
      throw new FileError(`another run is using ${path}\nWait for it to end, or give this one another --out.`);
    }
    throw new FileError(
      `cannot open ${path}: ${messageOf(error)}\nIf it is damaged, delete its folder to start again.`,
    );
  }
}

export function openStore(path: string): Store {
  const db = connect(path);
  const [version = 0] = query<[number]>(db, "PRAGMA user_version")();
  if (version > VERSION) {
    release(db);
    throw new FileError(`${path} was written by a newer sayso (format ${version})\nUpdate sayso to go on with it.`);
  }
  if (version === 0) db.exec(SCHEMA);

  const fact = query<[string]>(db, "SELECT value FROM facts WHERE name = ?");
  const note = db.prepare("INSERT OR REPLACE INTO facts VALUES (?, ?)");
  const failedIn = query<[number | null]>(db, "SELECT failed_in_run FROM replies WHERE key = ?");
  const reply = query<[string]>(db, "SELECT reply FROM replies WHERE key = ?");
  const keep = db.prepare("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)");
  const run = Number(fact("run")[0] ?? 0) + 1;
  note.run(["run", String(run)]);

  return {
    fact: (name) => fact(name)[0],
    note: (name, value) => void note.run([name, value]),
    standing(key) {
      const [failed] = failedIn(key);
      return failed === undefined ? "new" : failed === null || failed === run ? "settled" : "due";
    },
    reply(key) {
      const [json] = reply(key);
      return json === undefined ? undefined : JSON.parse(json);
    },
    keep: (key, reply) => void keep.run([key, "error" in reply ? run : null, JSON.stringify(reply)]),
    begin: () => db.exec("BEGIN"),
    commit: () => db.exec("COMMIT"),
    answered: () => query<[number]>(db, "SELECT count(*) FROM replies WHERE failed_in_run IS NULL")()[0] ?? 0,
    isEmpty: () => query(db, "SELECT 1 FROM replies LIMIT 1")().length === 0,
    usage() {
      const sums = ["inputTokens", "outputTokens", "cost"].map((name) => `sum(reply ->> '$.usage.${name}')`);
      const [input, output, cost] = query<(number | null)[]>(db, `SELECT ${sums.join()} FROM replies`)();
      return { inputTokens: input ?? 0, outputTokens: output ?? 0, ...(typeof cost === "number" && { cost }) };
    },
    clear: () => db.exec("BEGIN; DELETE FROM replies; DELETE FROM facts WHERE name = 'id'; COMMIT;"),
    close({ durably }) {
      // After a failed write, such as on a full disk, the log stays as a kill leaves it, and the next run reads it.
      try {
        if (!durably) db.exec("PRAGMA synchronous = OFF");
        release(db);
      } catch {
        db.close();
      }
    },
  };
}

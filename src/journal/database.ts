import { chmodSync, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type Libsql from "libsql";
import { codeOf, FileError, messageOf, SaysoError } from "../core/errors.js";
import { dataFolder } from "../settings/folders.js";
import { APPLICATION_ID, MIGRATIONS, SCHEMA_VERSION } from "./schema.js";
import { loadSqlite, type Sqlite } from "./sqlite.js";

/** How long another process may hold the file before we give up. It may be waiting for a busy disk. */
const PATIENCE_MS = 10_000;

/** No booleans: libsql aborts the process on one. */
export type Parameter = string | number | null;

export const journalPath = (): string => join(dataFolder(), "journal.db");

export const noJournal = (): FileError =>
  new FileError(
    `there is no journal at ${journalPath()}\nTurn it on with \`sayso config set journal true\`, then make some decisions.`,
  );

const isLocked = (error: unknown): boolean => /database (table )?is locked|locking protocol/.test(messageOf(error));

/** One connection to a journal. Get it from `inJournal`. */
export class Database {
  readonly #sqlite: Sqlite;
  readonly #statements = new Map<string, Libsql.Statement>();

  constructor(readonly path: string) {
    this.#sqlite = new (loadSqlite())(path);
  }

  #using<T>(sql: string, use: (statement: Libsql.Statement) => T): T {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    // A statement that failed is not kept, since libsql leaves it half run.
    this.#statements.delete(sql);
    const result = use(statement);
    this.#statements.set(sql, statement);
    return result;
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    // The caller's SQL gives the rows their shape.
    return this.#using(sql, (statement) => statement.all(parameters) as Row[]);
  }

  /** Runs a change, and gives the id of the row that it inserted, if any. */
  run(sql: string, ...parameters: Parameter[]): number {
    return Number(this.#using(sql, (statement) => statement.run(parameters)).lastInsertRowid);
  }

  exec(sql: string): void {
    this.#sqlite.exec(sql);
  }

  transaction<T>(work: () => T): T {
    this.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } catch (error) {
      // On a full disk SQLite has rolled back by itself.
      if (this.#sqlite.inTransaction) this.exec("ROLLBACK");
      throw error;
    }
  }

  /** Moves the write-ahead log into the main file, unless another process is using it. */
  checkpoint(): void {
    this.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }
}

/** The version of the schema, 0 for none. Throws for a file that is not ours to touch. */
function versionOf(database: Database): number {
  const [file] = database.all<{ application: number; version: number; tables: number }>(
    `SELECT application_id AS application, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
     FROM pragma_application_id, pragma_user_version`,
  );
  if (!file || (file.tables === 0 && file.version === 0)) return 0;
  if (file.application !== APPLICATION_ID) {
    throw new FileError(`${database.path} is not a sayso journal\nMove it away, and a new journal is started.`);
  }
  if (file.version > SCHEMA_VERSION) {
    throw new FileError(
      `${database.path} is a journal of version ${file.version}, and this sayso reads up to ${SCHEMA_VERSION}\nUpgrade sayso.`,
    );
  }
  return file.version;
}

function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

let current: { database: Database; inode: number; ready: boolean } | undefined;

function connect(path: string): Database {
  // First, so that no empty journal is left where there is no SQLite.
  loadSqlite();
  if (!existsSync(path)) createPrivately(path);
  const file = statSync(path);
  // A server outlives the file when the user deletes their journal.
  if (current?.database.path !== path || current.inode !== file.ino) {
    if (file.isFile() && (file.mode & 0o077) !== 0) chmodSync(path, file.mode & 0o700);
    current = { database: new Database(path), inode: file.ino, ready: false };
  }
  const { database } = current;
  if (current.ready) return database;
  const version = versionOf(database);
  // An empty file has nothing to lose, and each wait for the disk would lock out the processes that start with this one.
  if (version === 0) database.exec("PRAGMA synchronous = OFF; PRAGMA auto_vacuum = INCREMENTAL");
  if (version < SCHEMA_VERSION) database.exec("PRAGMA journal_mode = WAL");
  database.exec("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = OFF");
  if (version < SCHEMA_VERSION) {
    // Asked again, since another process may have been first.
    database.transaction(() =>
      database.exec(`${MIGRATIONS.slice(versionOf(database)).join("")} PRAGMA user_version = ${SCHEMA_VERSION}`),
    );
  }
  current.ready = true;
  return database;
}

// Without this, the log of a row of short-lived processes would never be emptied.
process.once("exit", () => {
  if (!current?.ready) return;
  try {
    // A checkpoint locks writers out while it waits for the disk, so it is left to the last process: this fails in any other.
    current.database.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
    current.database.checkpoint();
  } catch {
    // The entries are safe in the log, and the next process tries again.
  }
});

function explained(error: unknown, path: string): Error {
  if (error instanceof SaysoError) return error;
  const message = messageOf(error);
  const fixes: [boolean, string][] = [
    [isLocked(error), "Close the program that holds it."],
    [/full|ENOSPC|I\/O/.test(message), "Free some disk space; `sayso log --prune 30d` removes old entries."],
    [/not a database|malformed/.test(message), "Move it away, and a new journal is started."],
  ];
  const fix = fixes.find(([applies]) => applies)?.[1] ?? "Check that the file and its folder are yours to write.";
  return new FileError(`the journal ${path} cannot be used: ${message}\n${fix}`, { cause: error });
}

/**
 * Does `work` on the journal, which is created if need be. While another process holds the file, it waits with the
 * event loop free and runs `work` again, so changes belong in a transaction.
 */
export async function inJournal<T>(
  work: (database: Database) => T,
  patienceMs = PATIENCE_MS,
  path = journalPath(),
): Promise<T> {
  // Counted in pauses and not by the clock, so that a process which was itself held up does not give up early.
  for (let waited = 0; ; ) {
    try {
      return work(connect(path));
    } catch (error) {
      if (!isLocked(error) || waited >= patienceMs) throw explained(error, path);
    }
    const pause = 1 + Math.random() * Math.min(40, 4 + waited / 4);
    waited += pause;
    await sleep(pause);
  }
}

/** As `inJournal`, but gives undefined where there is no journal, and leaves it so. */
export async function inExistingJournal<T>(work: (database: Database) => T): Promise<T | undefined> {
  // Or else the advice would be to turn on a journal that cannot work.
  loadSqlite();
  return existsSync(journalPath()) ? inJournal(work) : undefined;
}

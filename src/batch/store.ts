import { rmSync } from "node:fs";
import { checkAnswer } from "../core/check-answer.js";
import { codeOf, DecisionModelError, FileError, messageOf } from "../core/errors.js";
import type { Usage } from "../core/model.js";
import type { Questions } from "../core/questions.js";
import { isRecord, mapValues, own } from "../core/records.js";
import { loadSqlite, type Sqlite } from "../journal/sqlite.js";
import type { Answered, Reply } from "../run/reply.js";
import { parseJson } from "../text/parse-json.js";
import { AND, type ModelIdentity } from "./identity.js";

const VERSION = 2;

/** From each older version to this one. Replies of format 1 are brought up to date as they are reviewed. */
const UPGRADES = [
  `CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
   CREATE TABLE replies (key TEXT NOT NULL UNIQUE, failed_in_run INTEGER, reply TEXT NOT NULL);`,
  // `local` was the entailment recipe then, and every model on this machine cut a long input.
  `INSERT INTO facts SELECT 'identity', json_object('name', n.value, 'digest', d.value, 'parts', json_array(),
     'recipe', json_object('name', 'entailment')) FROM facts n, facts d WHERE n.name = 'modelName' AND d.name = 'model';
   INSERT INTO facts VALUES ('truncate', 'true');
   DELETE FROM facts WHERE name IN ('model', 'modelName');`,
];

// The exclusive lock keeps a second run out, and dies with its process. A commit reaches the system at once, which is
// enough to survive a kill; only checkpoints wait for the disk, so they are made rare.
const SETUP = `
  PRAGMA locking_mode = EXCLUSIVE;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA wal_autocheckpoint = 16000;
  BEGIN EXCLUSIVE; COMMIT;`;

/** What is noted beside the replies. */
type Fact = "run" | "id" | "questions" | "identity" | "truncate" | "verbatim" | "input" | "outputs";

/** Where a text stands: not asked, failed in an earlier run and so due again, or done with for this run. */
type Standing = "new" | "due" | "settled";

/** A batch's replies by text, in SQLite, so that they outlive the process and take no memory. */
export interface Store {
  fact(name: Fact): string | undefined;
  note(facts: Partial<Record<Fact, string>>): void;
  identity(): ModelIdentity | undefined;
  /** Checks every reply as a fresh one is checked, and shows the answered ones. Forgets the bad ones, and counts them. */
  review(questions: Questions, see: (reply: Answered) => void): number;
  standing(key: string): Standing;
  reply(key: string): Reply | undefined;
  /** A reply that has sound answers to these questions. For a store that is of many questions, and so is not reviewed. */
  answersTo(key: string, questions: Questions): Answered | undefined;
  /** Once this returns, the replies survive a kill. */
  keep(replies: readonly { key: string; reply: Reply }[]): void;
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
function query<Cells extends unknown[]>(db: Sqlite, sql: string): (...values: (string | number)[]) => Partial<Cells> {
  const statement = db.prepare(sql).raw();
  // The query says what its cells are; with no row, each is undefined.
  return (...values) => (statement.get(values) ?? []) as Partial<Cells>;
}

function release(db: Sqlite): void {
  // libsql holds the file until its statements are collected, so the log and the lock are given up by hand.
  db.exec("PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; SELECT count(*) FROM sqlite_master;");
  db.close();
}

/** Takes the file for this run, and brings it to this version. Undefined if it is damaged. */
function connect(path: string, ifBusy: string): Sqlite | undefined {
  const Database = loadSqlite();
  let db: Sqlite | undefined;
  try {
    db = new Database(path);
    db.exec(SETUP);
    const [version = 0] = query<[number]>(db, "PRAGMA user_version")();
    if (version > VERSION) {
      release(db);
      throw new FileError(`${path} was written by a newer sayso (format ${version})\nUpdate sayso to go on with it.`);
    }
    if (version < VERSION) db.exec(`BEGIN; ${UPGRADES[version]} PRAGMA user_version = ${VERSION}; COMMIT;`);
    db.exec("SELECT name, value, key, failed_in_run, reply FROM facts, replies LIMIT 0");
    if (query<[string]>(db, "PRAGMA integrity_check(1)")()[0] === "ok") return db;
  } catch (error) {
    if (error instanceof FileError) throw error;
    if (codeOf(error) === "SQLITE_BUSY") {
      throw new FileError(`another run is using ${path}\n${ifBusy}`);
    }
    if (!/^SQLITE_(NOTADB|CORRUPT|ERROR)/.test(codeOf(error) ?? "")) throw unusable(path, messageOf(error));
  }
  db?.close();
  return undefined;
}

const unusable = (path: string, why: string): FileError =>
  new FileError(`cannot use ${path}: ${why}\nCheck that it is writable, and that the disk has room.`);

const isAmount = (value: unknown): value is number => typeof value === "number" && value >= 0;
const isText = (value: unknown): value is string => typeof value === "string";

/** Format 1 names the models of a whole row, and a backup only in its first warning. */
function format1Sources(questions: Questions, models: unknown[], [warning]: unknown[]): Answered["sources"] {
  const backup = /^(.+?) answered, because /.exec(String(warning))?.[1];
  return mapValues(models.length > 0 ? questions : {}, () => ({ model: models.join(AND), backup }));
}

/** A stored reply that has answers, as a fresh one would be. Undefined if it is damaged. */
function checkedReply(stored: Record<string, unknown>, questions: Questions): Answered | undefined {
  const { id, answers, models, usage, warnings } = stored;
  if (!isRecord(answers) || !isRecord(usage) || !Array.isArray(warnings)) return undefined;
  const sources = Array.isArray(models) ? format1Sources(questions, models, warnings) : stored.sources;
  if (!isRecord(sources)) return undefined;
  const isSound =
    [id ?? "", ...warnings].every(isText) &&
    [usage.inputTokens, usage.outputTokens, usage.cost ?? 0].every(isAmount) &&
    Object.values(sources).every((source) => isRecord(source) && isText(source.model));
  try {
    const checked = mapValues(questions, (question, name) => checkAnswer("", name, question, own(answers, name)));
    // Each member has just been checked.
    return isSound ? ({ id, answers: checked, sources, usage, warnings } as unknown as Answered) : undefined;
  } catch (error) {
    if (error instanceof DecisionModelError) return undefined;
    throw error;
  }
}

/** A file that is damaged as a whole is begun again, and `onNote` hears of it. */
export function openStore(
  path: string,
  onNote?: (message: string) => void,
  ifBusy = "Wait for it to end, or give this one another --out.",
): Store {
  const sound = connect(path, ifBusy);
  if (!sound) {
    onNote?.(`${path} is damaged; starting again`);
    for (const file of [path, `${path}-wal`]) rmSync(file, { force: true });
  }
  const db = sound ?? connect(path, ifBusy);
  if (!db) throw unusable(path, "a new file is damaged too");
  return storeIn(db);
}

function storeIn(db: Sqlite): Store {
  // Text is read as bytes, since libsql ends the process on any that damage has made invalid UTF-8.
  const fact = query<[Buffer]>(db, "SELECT CAST(value AS BLOB) FROM facts WHERE name = ?");
  const note = db.prepare("INSERT OR REPLACE INTO facts VALUES (?, ?)");
  const failedIn = query<[number | null]>(db, "SELECT failed_in_run FROM replies WHERE key = ?");
  const reply = query<[Buffer]>(db, "SELECT CAST(reply AS BLOB) FROM replies WHERE key = ?");
  const keep = db.prepare("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)");
  const after = query<[number, number | null, Buffer]>(
    db,
    "SELECT rowid, failed_in_run + 0, CAST(reply AS BLOB) FROM replies WHERE rowid > ? ORDER BY rowid LIMIT 1",
  );
  const rewrite = db.prepare("UPDATE replies SET reply = ? WHERE rowid = ?");
  const forget = db.prepare("DELETE FROM replies WHERE rowid = ?");
  const run = (Number(String(fact("run")[0])) || 0) + 1;
  note.run(["run", String(run)]);

  function atOnce(work: () => void): void {
    db.exec("BEGIN");
    try {
      work();
    } finally {
      // What was written before a failure is sound. A full disk has ended the transaction already.
      if (db.inTransaction) db.exec("COMMIT");
    }
  }

  function review(questions: Questions, see: (reply: Answered) => void): number {
    let damaged = 0;
    atOnce(() => {
      for (let [row, failed, json] = after(0); row !== undefined; [row, failed, json] = after(row)) {
        const stored = parseJson(String(json));
        // It is asked again in any case.
        if (failed !== null && failed !== run && isRecord(stored) && isText(stored.error)) continue;
        const checked = failed === null && isRecord(stored) ? checkedReply(stored, questions) : undefined;
        if (checked) {
          see(checked);
          if (JSON.stringify(checked) !== String(json)) rewrite.run([JSON.stringify(checked), row]);
        } else damaged += forget.run([row]).changes;
      }
    });
    return damaged;
  }

  return {
    fact: (name) => fact(name)[0]?.toString(),
    note: (facts) => atOnce(() => Object.entries(facts).map((entry) => note.run(entry))),
    identity() {
      const stored = parseJson(String(fact("identity")[0]));
      // It is only compared, and a recipe is used only if it is a known one.
      return isRecord(stored) && Array.isArray(stored.parts) ? (stored as unknown as ModelIdentity) : undefined;
    },
    review,
    standing(key) {
      const [failed] = failedIn(key);
      return failed === undefined ? "new" : failed === null || failed === run ? "settled" : "due";
    },
    reply(key) {
      const [json] = reply(key);
      return json === undefined ? undefined : JSON.parse(String(json));
    },
    answersTo(key, questions) {
      const stored = parseJson(String(reply(key)[0]));
      return isRecord(stored) ? checkedReply(stored, questions) : undefined;
    },
    keep: (replies) =>
      atOnce(() =>
        replies.map(({ key, reply }) => keep.run([key, "error" in reply ? run : null, JSON.stringify(reply)])),
      ),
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

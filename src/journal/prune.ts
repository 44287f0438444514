import { setTimeout as sleep } from "node:timers/promises";
import { type Database, inExistingJournal } from "./database.js";

/** Decisions to a transaction: few enough that other processes never wait long. */
const STEP = 2000;
/** Longer than a waiting writer's longest pause, so that it gets its turn. */
const PAUSE_MS = 45;

export interface Pruned {
  removed: number;
  /** Old decisions that stay because they have a label. */
  keptLabelled: number;
}

interface Old {
  time: number;
  seq: number;
  labelled: number;
}

function pruneAfter(database: Database, last: Old, before: Date, withLabelled: boolean): Old[] {
  const old = database.all<Old>(
    `SELECT time, seq, EXISTS (SELECT 1 FROM answers WHERE decision = seq AND label IS NOT NULL) AS labelled
     FROM decisions WHERE (time, seq) > (?, ?) AND time < ? ORDER BY time, seq LIMIT ${STEP}`,
    last.time,
    last.seq,
    before.getTime(),
  );
  const doomed = JSON.stringify(old.filter(({ labelled }) => withLabelled || !labelled).map(({ seq }) => seq));
  database.run("DELETE FROM answers WHERE decision IN (SELECT value FROM json_each(?))", doomed);
  database.run("DELETE FROM decisions WHERE seq IN (SELECT value FROM json_each(?))", doomed);
  database.all("PRAGMA incremental_vacuum");
  return old;
}

/** Removes the decisions from before a time, overwrites their text and gives the space back. */
export async function prune(before: Date, { withLabelled = false } = {}): Promise<Pruned> {
  const pruned = { removed: 0, keptLabelled: 0 };
  let last: Old | undefined = { time: Number.MIN_SAFE_INTEGER, seq: 0, labelled: 0 };
  while (last) {
    const from: Old = last;
    const old: Old[] =
      (await inExistingJournal((database) =>
        database.transaction(() => pruneAfter(database, from, before, withLabelled)),
      )) ?? [];
    const kept = withLabelled ? 0 : old.filter(({ labelled }) => labelled).length;
    pruned.keptLabelled += kept;
    pruned.removed += old.length - kept;
    last = old[STEP - 1];
    if (last) await sleep(PAUSE_MS);
  }
  await inExistingJournal((database) => {
    database.transaction(() => database.run("DELETE FROM answerers WHERE id NOT IN (SELECT answerer FROM answers)"));
    database.checkpoint();
  });
  return pruned;
}

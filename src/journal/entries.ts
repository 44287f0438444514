import { type Database, inExistingJournal } from "./database.js";
import type { Entry, Item } from "./entry.js";
import { conditionsOf, type Filter } from "./filter.js";
import { isoTime, selectItems } from "./items.js";

const PAGE = 100;

interface DecisionRow {
  seq: number;
  id: string;
  time: number;
  origin: string;
  asked: string;
  duration_ms: number;
  usage: string;
  warnings: string;
  metadata: string | null;
}

/** The entry of a decision, with the questions that `items` hold. */
function entryOf(row: DecisionRow, items: readonly Item[]): Entry {
  const byName = <T>(pick: (item: Item) => T | undefined): Record<string, T> =>
    Object.fromEntries(
      items.flatMap((item) => {
        const value = pick(item);
        return value === undefined ? [] : [[item.name, value]];
      }),
    );
  return {
    id: row.id,
    time: isoTime(row.time),
    origin: row.origin,
    model: row.asked,
    durationMs: row.duration_ms,
    input: items[0]?.input ?? "",
    questions: byName((item) => item.question),
    answers: byName((item) => item.answer),
    sources: byName((item) => item.source),
    labels: byName((item) => item.label),
    usage: JSON.parse(row.usage),
    warnings: JSON.parse(row.warnings),
    ...(row.metadata !== null && { metadata: JSON.parse(row.metadata) }),
  };
}

const COLUMNS = "d.seq, d.id, d.time, d.origin, d.asked, d.duration_ms, d.usage, d.warnings, d.metadata";

/** The entry that an item is part of, with that one question. */
export function entriesOf(database: Database, items: readonly Item[]): Entry[] {
  return items.flatMap((item) =>
    database
      .all<DecisionRow>(`SELECT ${COLUMNS} FROM decisions d WHERE id = ?`, item.id)
      .map((row) => entryOf(row, [item])),
  );
}

/** The entries that match, newest first, each with only the questions that match. It reads a page at a time. */
export async function* entries(filter: Filter, limit = Number.POSITIVE_INFINITY): AsyncGenerator<Entry> {
  const { sql, parameters } = conditionsOf(filter);
  // Walking the index of times gives the order without a sort. An id has a better index.
  const decisions = `SELECT ${COLUMNS} FROM decisions d ${filter.id === undefined ? "INDEXED BY decisions_by_time" : ""}
    CROSS JOIN answers a ON a.decision = d.seq CROSS JOIN questions q ON q.id = a.question
    WHERE (d.time, d.seq) < (?, ?) AND ${sql} GROUP BY d.time, d.seq ORDER BY d.time DESC, d.seq DESC LIMIT ?`;
  const itsItems = `WHERE a.decision = ? AND ${sql} ORDER BY a.id`;
  let last = { time: Number.MAX_SAFE_INTEGER, seq: 0 };
  for (let left = limit; left > 0; left -= PAGE) {
    const page = await inExistingJournal((database) =>
      database
        .all<DecisionRow>(decisions, last.time, last.seq, ...parameters, Math.min(left, PAGE))
        .map((row) => ({ row, items: selectItems(database, itsItems, row.seq, ...parameters) })),
    );
    for (const { row, items } of page ?? []) {
      last = row;
      yield entryOf(row, items);
    }
    if (page?.length !== PAGE) return;
  }
}

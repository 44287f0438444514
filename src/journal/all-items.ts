import { setImmediate as nextTurn } from "node:timers/promises";
import { inExistingJournal } from "./database.js";
import type { Item } from "./entry.js";
import { conditionsOf, type Filter } from "./filter.js";
import { selectItems } from "./items.js";

const PAGE = 200;

/** The items that match, a question at a time and oldest first. It reads a page at a time. */
export async function* allItems(filter: Filter): AsyncGenerator<Item> {
  const { sql, parameters } = conditionsOf(filter);
  // Labels are few among the answers, and their index is in the order of the questions.
  const key = filter.labelled ? "a.question, a.id" : "a.id";
  let after = filter.labelled ? [0, 0] : [0];
  const clauses = `WHERE (${key}) > (${after.map(() => "?")}) AND ${sql} ORDER BY ${key} LIMIT ${PAGE}`;
  for (;;) {
    const page = (await inExistingJournal((database) => selectItems(database, clauses, ...after, ...parameters))) ?? [];
    const last = page.at(-1);
    if (!last) return;
    yield* page;
    after = filter.labelled ? [last.questionId, last.answerId] : [last.answerId];
    // SQLite blocks, and a server has other requests to see to.
    await nextTurn();
  }
}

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
  const [key, start] = filter.labelled ? ["a.question, a.id", "?, ?"] : ["a.id", "?"];
  let after = [0, 0];
  for (;;) {
    const page = await inExistingJournal((database) => {
      const keys = database.all<{ question: number; id: number }>(
        `SELECT a.question, a.id FROM answers a
         CROSS JOIN decisions d ON d.seq = a.decision CROSS JOIN questions q ON q.id = a.question
         WHERE (${key}) > (${start}) AND ${sql} ORDER BY ${key} LIMIT ${PAGE}`,
        ...after.slice(filter.labelled ? 0 : 1),
        ...parameters,
      );
      const ids = JSON.stringify(keys.map(({ id }) => id));
      const items = selectItems(database, `WHERE a.id IN (SELECT value FROM json_each(?)) ORDER BY ${key}`, ids);
      return { items, last: keys.at(-1) };
    });
    if (!page?.last) return;
    yield* page.items;
    after = [page.last.question, page.last.id];
    // SQLite blocks, and a server has other requests to see to.
    await nextTurn();
  }
}

import type { Database } from "./database.js";
import type { Item } from "./entry.js";
import { conditionsOf, type Filter } from "./filter.js";
import { selectItems } from "./items.js";

export const PICKS = ["unsure", "random"] as const;

export type PickOrder = (typeof PICKS)[number];

/**
 * The next answers to label.
 *
 * `unsure` gives those without a label, least sure first. `random` goes by a lot that each answer drew when it was
 * recorded. It also gives answers that were labelled some other way: leaving out the unsure ones that were labelled
 * to teach would make the sample look better than the journal is.
 */
export function pick(database: Database, order: PickOrder, filter: Filter, limit: number, skip = 0): Item[] {
  const { sql, parameters } = conditionsOf(filter);
  const [open, key] = order === "unsure" ? ["a.label IS NULL", "a.confidence"] : ["a.random = 0", "a.lot"];
  const clauses = `WHERE ${open} AND a.confidence IS NOT NULL AND ${sql} ORDER BY ${key} LIMIT ? OFFSET ?`;
  return selectItems(database, clauses, ...parameters, limit, skip);
}

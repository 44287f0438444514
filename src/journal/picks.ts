import type { Database } from "./database.js";
import type { Item } from "./entry.js";
import { conditionsOf, type Filter } from "./filter.js";
import { selectItems } from "./items.js";

export const PICKS = ["unsure", "random"] as const;

export type PickOrder = (typeof PICKS)[number];

/** `disputed` is for a second look at the labels that are likely wrong. */
export type ReviewOrder = PickOrder | "disputed";

/**
 * The next answers to label, `except` those of these numbers.
 *
 * `unsure` gives those without a label, least sure first. `random` goes by a lot that each answer drew when it was
 * recorded. It also gives answers that were labelled some other way: leaving out the unsure ones that were labelled
 * to teach would make the sample look better than the journal is.
 */
export function pick(
  database: Database,
  order: PickOrder,
  filter: Filter,
  limit: number,
  except: readonly number[] = [],
): Item[] {
  const { sql, parameters } = conditionsOf(filter);
  const [open, key] = order === "unsure" ? ["a.label IS NULL", "a.confidence"] : ["a.random = 0", "a.lot"];
  const clauses = `WHERE ${open} AND a.confidence IS NOT NULL AND ${sql}
    AND a.id NOT IN (SELECT value FROM json_each(?)) ORDER BY ${key} LIMIT ?`;
  return selectItems(database, clauses, ...parameters, JSON.stringify(except), limit);
}

import { InvalidRequestError } from "../core/errors.js";
import type { Outcome, Question } from "../core/questions.js";
import { quote, suggest } from "../core/suggest.js";
import { readLabel } from "../tables/labels.js";
import { type Changed, changed, type LabelChange } from "./changes.js";
import { type Database, inExistingJournal, noJournal } from "./database.js";
import type { Item, Label } from "./entry.js";
import { selectItems } from "./items.js";

const SHORTEST_ID = 4;

/** One question of the decision whose id starts so. The name may be left out where there is only one. */
function findItem(database: Database, id: string, name: string | undefined): Item {
  const start = id.trim().toLowerCase();
  const [decision, another] = database.all<{ seq: number }>(
    "SELECT seq FROM decisions WHERE id >= ? AND id < ? LIMIT 2",
    start,
    `${start}~`,
  );
  if (!decision)
    throw new InvalidRequestError(`the journal has no decision ${quote(id)}\n\`sayso log\` lists their ids.`);
  if (another || start.length < SHORTEST_ID) {
    throw new InvalidRequestError(`${quote(id)} is too short to name one decision\nGive more of its id.`);
  }
  const items = selectItems(database, "WHERE a.decision = ? ORDER BY a.id", decision.seq);
  const item = items.find((one) => (name === undefined ? items.length === 1 : one.name === name));
  if (item) return item;
  const names = items.map((one) => one.name);
  throw new InvalidRequestError(
    name === undefined
      ? `decision ${id} has ${names.length} questions\nSay which question the label is for. ${suggest("", names)}`
      : `decision ${id} has no question ${quote(name)}\n${suggest(name, names)}`,
  );
}

/** Gives an item a label in place of any that it had, or with undefined takes that away. */
export function setLabel(database: Database, { answerId }: Item, label: Label | undefined): void {
  database.run(
    "UPDATE answers SET label = ?, label_source = ?, label_time = ?, random = ?, drawn = coalesce(drawn, ?) WHERE id = ?",
    ...(label
      ? [JSON.stringify(label.value), JSON.stringify(label.source), Date.parse(label.time), Number(label.random)]
      : [null, null, null, 0]),
    label?.random ? Date.parse(label.time) : null,
    answerId,
  );
}

/** Gives one question of a decision the label that `labelFor` makes of it, and returns the item as it now is. */
export async function relabel(
  id: string,
  name: string | undefined,
  labelFor: (item: Item) => Label | undefined,
): Promise<Item> {
  const relabelled = await inExistingJournal((database) =>
    database.transaction(() => {
      const item = findItem(database, id, name);
      const label = labelFor(item);
      setLabel(database, item, label);
      return { ...item, label };
    }),
  );
  if (!relabelled) throw noJournal();
  return relabelled;
}

/** Checks a value from the page, which sends a level's index whatever its text is. */
export const outcomeFor = (question: Question, value: Outcome, place: string): Outcome =>
  readLabel(question, typeof value === "object" ? value : String(value), place, 0).outcome;

/** Saves a change, unless somebody else's label stands in the way. */
export async function changeLabel(change: LabelChange): Promise<Changed> {
  const result = await inExistingJournal((database) =>
    database.transaction(() => {
      const item = findItem(database, change.id, change.name);
      const result = changed(item.label ?? null, change, (value) =>
        outcomeFor(item.question, value, `decision ${item.id}`),
      );
      if (result.isSaved) setLabel(database, item, result.after ?? undefined);
      return result;
    }),
  );
  if (!result) throw noJournal();
  return result;
}

import { outcomeOf } from "../core/answers.js";
import { FileError } from "../core/errors.js";
import type { Outcome } from "../core/questions.js";
import { inExistingJournal, journalPath } from "../journal/database.js";
import type { Item, Label } from "../journal/entry.js";
import { findItem, setLabel } from "../journal/labels.js";
import { readLabel } from "../tables/labels.js";
import type { Labelled, LabelOptions } from "./label.js";

export const noJournal = (): FileError =>
  new FileError(
    `there is no journal at ${journalPath()}\nTurn it on with \`sayso config set journal true\`, then make some decisions.`,
  );

function labelFor(item: Item, value: Outcome, { source = "code", random }: LabelOptions): Label {
  return {
    value: readLabel(item.question, value, `decision ${item.id}`).outcome,
    source,
    // Correcting a label does not change how the decision was picked.
    random: random ?? item.label?.random ?? false,
    time: new Date().toISOString(),
  };
}

/** The part of `label()` that needs SQLite. */
export async function storeLabel(id: string, value: Outcome | null, options: LabelOptions): Promise<Labelled> {
  const labelled = await inExistingJournal((database) =>
    database.transaction(() => {
      const item = findItem(database, id, options.question);
      const label = value === null ? undefined : labelFor(item, value, options);
      setLabel(database, item, label);
      const correct = label && item.answer.type !== "refusal" ? outcomeOf(item.answer) === label.value : null;
      return { id: item.id, question: item.name, label: label ?? null, correct };
    }),
  );
  if (!labelled) throw noJournal();
  return labelled;
}

import { outcomeOf } from "../core/answers.js";
import { FileError } from "../core/errors.js";
import type { Questions } from "../core/questions.js";
import { quote } from "../core/suggest.js";
import { allItems } from "../journal/all-items.js";
import { inExistingJournal, noJournal } from "../journal/database.js";
import { driftNotes } from "../journal/drift.js";
import { fingerprintOf, type Item } from "../journal/entry.js";
import type { Filter } from "../journal/filter.js";
import { questionIds } from "../journal/questions.js";
import { answererOf } from "../stats/sample.js";
import type { LabelledRow } from "../tables/labelled-rows.js";

export const VENDOR_TERMS =
  "Some vendors' terms forbid training on their answers: TypeSafe's Master Customer Agreement does, in section 2.3(b). Read your vendor's terms first.";

export interface JournalRow extends LabelledRow, Pick<Item, "answer" | "source"> {
  /** Whether the decision was picked at random and labelled with the truth. Only such rows may certify. */
  random: boolean;
}

export interface JournalRowsOptions extends Pick<Filter, "since" | "origin" | "question" | "questionId"> {
  /** Only these questions, by their wording, whatever names they were asked under. By default, all. */
  questions?: Questions;
  /** Takes a vendor's answer as the label where there is no other. See `VENDOR_TERMS`. */
  vendorAnswers?: boolean;
  /** Only the answers of one model, as `answererOf` names it, or of all its revisions. */
  answeredBy?: string;
  onWarning?: (message: string) => void;
}

type Named = Pick<Item, "name" | "question">;

/** Each of the journal's numbers for the wanted questions, with the name and wording that its rows get. */
async function wantedIds({ questions = {}, onWarning }: JournalRowsOptions): Promise<Map<number, Named>> {
  const wanted = new Map<number, Named>();
  for (const [name, question] of Object.entries(questions)) {
    const ids = (await inExistingJournal((database) => questionIds(database, fingerprintOf(question)))) ?? [];
    for (const id of ids) wanted.set(id, { name, question });
    if (ids.length === 0) {
      onWarning?.(
        `the journal has no decision on ${quote(name)} in these words\nThe wording and the options must be those that were asked.`,
      );
    }
  }
  return wanted;
}

/** The journal's labelled decisions, in the shape of a table's labelled rows. It throws if there is none. */
export async function* journalRows(options: JournalRowsOptions = {}): AsyncGenerator<JournalRow> {
  const { questions, vendorAnswers, answeredBy, onWarning, since, origin, question, questionId } = options;
  const notes = await inExistingJournal((database) => driftNotes(database, options));
  if (!notes) throw noJournal();
  for (const note of notes) onWarning?.(note);
  if (vendorAnswers) onWarning?.(`vendors' answers are taken as labels\n${VENDOR_TERMS}`);
  const wanted = questions && (await wantedIds(options));
  let line = 0;
  const filter = { since, origin, question, questionId, labelled: vendorAnswers ? undefined : true };
  for await (const item of allItems(filter)) {
    const { id, time, input, answer, source } = item;
    const asked = wanted ? wanted.get(item.questionId) : item;
    const borrowed = answer.type === "refusal" || !item.isVendors ? undefined : outcomeOf(answer);
    const label = item.label?.value ?? borrowed;
    if (!asked || label === undefined) continue;
    if (answeredBy !== undefined && answeredBy !== source.model && answeredBy !== answererOf(source)) continue;
    const random = item.label?.random ?? false;
    yield { line: ++line, id, time, input, name: asked.name, question: asked.question, label, random, answer, source };
  }
  if (line === 0) {
    throw new FileError(
      "the journal has no labelled decision that fits\nLabel some with `sayso label`, or in the Review tab of `sayso serve`.",
    );
  }
}

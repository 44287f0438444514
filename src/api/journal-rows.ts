import { outcomeOf } from "../core/answers.js";
import { FileError, InvalidRequestError } from "../core/errors.js";
import type { Questions } from "../core/questions.js";
import { quote } from "../core/suggest.js";
import { allItems } from "../journal/all-items.js";
import { inExistingJournal, noJournal } from "../journal/database.js";
import { driftNotes } from "../journal/drift.js";
import type { Item } from "../journal/entry.js";
import type { Filter } from "../journal/filter.js";
import { JEV_TERMS, namesJev, VENDOR_TERMS } from "../learn/vendor-terms.js";
import { textHash } from "../models/learned/seen.js";
import { answererOf } from "../stats/sample.js";
import type { LabelledOptions, LabelledRow } from "../tables/labelled-rows.js";
import { Renames } from "../tables/renames.js";
import { inputText } from "../text/input-text.js";
import { counted } from "../text/wording.js";
import { type LabelsFrom, type Wanted, wantedIn } from "./journal-wordings.js";

export interface JournalRow extends LabelledRow, Pick<Item, "answer" | "source"> {
  /** Whether the decision was picked at random and labelled with the truth. Only such rows may certify. */
  random: boolean;
  /** Set where the label is a vendor's answer. */
  modelLabelled?: true;
  /** Set where the label was given to an earlier wording, which is then what `answer` answers. */
  carried?: true;
}

export interface JournalRowsOptions
  extends Pick<Filter, "since" | "origin" | "question" | "questionId">,
    Pick<LabelledOptions, "rename" | "onUnlabelled" | "onWarning"> {
  /** Only these questions, by their wording, whatever names they were asked under. By default, all. */
  questions?: Questions;
  /** Earlier wordings whose labels are taken too. With a list, even an empty one, the others are offered. */
  labelsFrom?: readonly LabelsFrom[];
  /** Takes a vendor's answer as the label where there is no other. See `VENDOR_TERMS`. */
  vendorAnswers?: boolean;
  /** The rows are to be learned from, so Jev's answers are never labels. */
  teaches?: boolean;
  /** Only the answers of one model, as `answererOf` names it, or of all its revisions. */
  answeredBy?: string;
}

type Row = Omit<JournalRow, "line">;

async function wantedBy(options: JournalRowsOptions, renames: Renames): Promise<Partial<ReturnType<typeof wantedIn>>> {
  const { questions, labelsFrom, onWarning } = options;
  if (!questions && labelsFrom?.length)
    throw new InvalidRequestError("--labels-from needs the questions as they are now\nAdd --questions FILE.");
  if (!questions) return {};
  const { wanted, offers } =
    (await inExistingJournal((database) => wantedIn(database, questions, renames, labelsFrom))) ?? {};
  const found = new Set(Array.from(wanted?.values() ?? [], ({ name }) => name));
  for (const name of Object.keys(questions).filter((name) => !found.has(name))) {
    onWarning?.(
      `the journal has no decision on ${quote(name)} in these words\nThe wording and the options must be those that were asked.`,
    );
  }
  return { wanted, offers: labelsFrom && offers };
}

/** The rows, with those of earlier wordings last, and only for texts that have no label in today's. */
async function* rowsOf(
  options: JournalRowsOptions,
  renames: Renames,
  wanted?: Map<number, Wanted>,
): AsyncGenerator<Row> {
  const { vendorAnswers, teaches, answeredBy, since, origin, question, questionId, onUnlabelled, onWarning } = options;
  const carries = [...(wanted?.values() ?? [])].some(({ carried }) => carried);
  const keyOf = ({ name, input }: Row): string => textHash(inputText(input)).toString("base64") + name;
  const [earlier, labelled] = [[] as Row[], new Set<string>()];
  const answers = { borrowed: 0, jevs: 0 };
  const filter = { since, origin, question, questionId, labelled: vendorAnswers || onUnlabelled ? undefined : true };
  for await (const item of allItems(filter)) {
    const { id, time, input, answer, source, label } = item;
    const asked: Wanted | undefined = wanted ? wanted.get(item.questionId) : item;
    if (!asked) continue;
    if (answeredBy !== undefined && answeredBy !== source.model && answeredBy !== answererOf(source)) continue;
    const row = { id, time, input, name: asked.name, question: asked.question, answer, source, random: false };
    if (label && asked.carried) {
      const value = renames.carry(item.question, label.value, asked, `the decision ${id}`);
      earlier.push({ ...row, label: value, random: label.random && asked.carried.mayCertify, carried: true });
    } else if (label) {
      const given = { ...row, label: label.value, random: label.random };
      if (carries) labelled.add(keyOf(given));
      yield given;
    } else if (!vendorAnswers || asked.carried || !item.isVendors || answer.type === "refusal") {
      onUnlabelled?.({ ...row, line: 0 });
    } else if (teaches && namesJev(source.model)) answers.jevs++;
    else {
      answers.borrowed++;
      yield { ...row, label: outcomeOf(answer), modelLabelled: true };
    }
  }
  yield* earlier.filter((row) => !labelled.has(keyOf(row)));
  if (answers.jevs === 0) return;
  if (answers.borrowed > 0) return onWarning?.(`left out ${counted(answers.jevs, "answer")} of Jev's\n${JEV_TERMS}.`);
  throw new InvalidRequestError(
    `Jev's answers cannot be labels: ${JEV_TERMS}\nLeave --vendor-answers-as-labels out. Label the decisions with \`sayso label\`, or have another model do it with --teacher.`,
  );
}

/** The journal's labelled decisions, in the shape of a table's labelled rows. It throws if there is none. */
export async function* journalRows(options: JournalRowsOptions = {}): AsyncGenerator<JournalRow> {
  const { vendorAnswers, onUnlabelled, onWarning } = options;
  const renames = new Renames(options.rename, options.questions);
  const notes = await inExistingJournal((database) => driftNotes(database, options));
  if (!notes) throw noJournal();
  for (const note of notes) onWarning?.(note);
  if (vendorAnswers) onWarning?.(`vendors' answers are taken as labels\n${VENDOR_TERMS}`);
  const { wanted, offers = [] } = await wantedBy(options, renames);
  let line = 0;
  for await (const row of rowsOf(options, renames, wanted)) yield { ...row, line: ++line };
  if ([...(wanted?.values() ?? [])].some(({ carried }) => carried?.mayCertify === false)) {
    onWarning?.(
      "the labels of an earlier wording do not certify, since the question may have meant something else\nLabel a random sample in today's wording for that.",
    );
  }
  for (const warning of renames.warnings()) onWarning?.(warning);
  if (line === 0 && !onUnlabelled) {
    const fix = offers.join("\n") || "Label some with `sayso label`, or in the Review tab of `sayso serve`.";
    throw new FileError(`the journal has no labelled decision that fits\n${fix}`);
  }
  if (offers.length > 0) onWarning?.(["an earlier wording may have more labels", ...offers].join("\n"));
}

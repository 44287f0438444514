// Which of the journal's questions give their labels to each wanted one: itself, and its earlier wordings.
import { InvalidRequestError } from "../core/errors.js";
import { outcomesOf, type Question, type Questions } from "../core/questions.js";
import { own } from "../core/records.js";
import { quote, suggest } from "../core/suggest.js";
import type { Database } from "../journal/database.js";
import { fingerprintOf } from "../journal/entry.js";
import { type QuestionSummary, questionIds, topQuestions } from "../journal/questions.js";
import type { NamedQuestion, Renames } from "../tables/renames.js";
import { counted } from "../text/wording.js";

/** A wanted question's name, and the journal's number for an earlier wording of it. */
export type LabelsFrom = readonly [name: string, questionId: number];

export interface Wanted extends NamedQuestion {
  /** Set for an earlier wording. */
  carried?: { mayCertify: boolean };
}

const MOST_SEARCHED = 1000;
const MOST_OFFERED = 3;

const answersOf = (question: Question): string =>
  JSON.stringify(question.type === "score" ? question.levels : outcomesOf(question).sort());

/** How much points to one question being another's earlier wording. Every bare question is named `answer`. */
function likeness(earlier: NamedQuestion, { name, question }: NamedQuestion): number {
  const hasSameAnswers = question.type !== "predicate" && answersOf(earlier.question) === answersOf(question);
  const hasSameName = earlier.name === name && (name !== "answer" || earlier.question.type === question.type);
  return (
    2 * Number(earlier.question.instructions === question.instructions) + Number(hasSameAnswers) + Number(hasSameName)
  );
}

const shellWord = (text: string): string => (/^[\w.=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function offerOf(others: readonly QuestionSummary[], asked: NamedQuestion): string[] {
  return others
    .filter((earlier) => likeness(earlier, asked) > 0)
    .sort((a, b) => likeness(b, asked) - likeness(a, asked))
    .slice(0, MOST_OFFERED)
    .map(({ id, question, labelled }) => {
      const isReworded = question.instructions !== asked.question.instructions;
      const wording = isReworded ? quote(question.instructions) : "it with other options or descriptions";
      return `The journal has ${counted(labelled, "label")} for ${wording}. To take them, add --labels-from ${shellWord(`${asked.name}=${id}`)}`;
    });
}

/**
 * The wanted question for each of the journal's numbers, and lines that offer the earlier wordings that are not taken
 * although they have more labels.
 */
export function wantedIn(
  database: Database,
  questions: Questions,
  renames: Renames,
  labelsFrom: readonly LabelsFrom[] = [],
): { wanted: Map<number, Wanted>; offers: string[] } {
  const all = Object.entries(questions).map(([name, question]) => ({ name, question }));
  const known = topQuestions(database, MOST_SEARCHED);
  const wanted = new Map<number, Wanted>();
  const carry = ({ id, question }: QuestionSummary, heir: NamedQuestion): unknown =>
    wanted.set(id, { ...heir, carried: { mayCertify: renames.keepsMeaning(question, heir) } });
  for (const earlier of known) {
    const heir = renames.heirOf(earlier.question);
    if (heir) carry(earlier, heir);
  }
  for (const asked of all) for (const id of questionIds(database, fingerprintOf(asked.question))) wanted.set(id, asked);
  for (const [name, id] of labelsFrom) {
    const [question, earlier] = [own(questions, name), known.find((one) => one.id === id)];
    if (!question)
      throw new InvalidRequestError(
        `--labels-from names no question: ${quote(name)}\n${suggest(name, Object.keys(questions))}`,
      );
    if (!earlier)
      throw new InvalidRequestError(
        `the journal has no question ${id}\nLeave --labels-from out, to see what it offers.`,
      );
    carry(earlier, { name, question });
  }
  const offers = all.flatMap((asked) => {
    const taken = known.reduce(
      (sum, { id, labelled }) => sum + (wanted.get(id)?.name === asked.name ? labelled : 0),
      0,
    );
    return offerOf(
      known.filter(({ id, labelled }) => !wanted.has(id) && labelled > taken),
      asked,
    );
  });
  return { wanted, offers };
}

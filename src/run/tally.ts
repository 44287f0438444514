import { outcomeText } from "../batch/layout.js";
import { outcomeOf } from "../core/answers.js";
import { type Outcome, outcomesOf, type Questions } from "../core/questions.js";
import { mapValues, own } from "../core/records.js";
import { quote } from "../core/suggest.js";
import { counted } from "../text/wording.js";
import type { Reply } from "./reply.js";

/** A message, with how many rows got it and where the first of them is. */
export interface Recurring {
  message: string;
  rows: number;
  line: number;
}

export interface Counts {
  answered: number;
  /** Rows of which the model declined at least one question. */
  refused: number;
  failed: number;
  /** For each question, how many rows got each answer. */
  spread: Record<string, Record<string, number>>;
  /** How many rows each model answered, behind any alias, fallback or cascade. */
  models: Record<string, number>;
  /** The first few kinds of failure. */
  errors: Recurring[];
  warnings: string[];
}

const MOST_MESSAGES = 5;
/** Fewer rows than this may well all have one answer. */
const ROWS_THAT_TELL = 5;

export const recurringText = ({ message, rows, line }: Recurring): string =>
  `${rows === 1 ? "line" : `${counted(rows, "row")}, from line`} ${line}: ${message}`;

function increment<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** Messages that differ only in their numbers are of one kind. */
function record(kinds: Map<string, Recurring>, message: string, line: number): void {
  const kind = message.replace(/\d+/g, "");
  const known = kinds.get(kind);
  if (known) known.rows++;
  else if (kinds.size < MOST_MESSAGES) kinds.set(kind, { message, rows: 1, line });
}

/** Counts a batch's rows for its summary, in memory that does not grow with them. */
export function tallyOf(questions: Questions): { add(line: number, reply: Reply): void; counts(): Counts } {
  const rows = { answered: 0, refused: 0, failed: 0 };
  const spread = mapValues(questions, (question) => ({
    question,
    outcomes: new Map<Outcome, number>(outcomesOf(question).map((outcome) => [outcome, 0])),
  }));
  const models = new Map<string, number>();
  const errors = new Map<string, Recurring>();
  const warnings = new Map<string, Recurring>();

  const oneSided = (): string[] =>
    Object.entries(spread).flatMap(([name, { question, outcomes }]) => {
      const [only, other] = [...outcomes].filter(([, count]) => count > 0);
      if (!only || other || only[1] < ROWS_THAT_TELL || outcomes.size === 1) return [];
      return `every answer to ${quote(name)} is ${quote(outcomeText(question, only[0]))}\nCheck the question's wording, and that --column names the text.`;
    });

  return {
    add(line, reply) {
      if ("error" in reply) {
        rows.failed++;
        record(errors, reply.error.replace(/^line \d+ /, "the row "), line);
        return;
      }
      let refused = false;
      for (const [name, answer] of Object.entries(reply.answers)) {
        const outcomes = own(spread, name)?.outcomes;
        if (answer.type === "refusal") refused = true;
        else if (outcomes) increment(outcomes, outcomeOf(answer));
      }
      rows[refused ? "refused" : "answered"]++;
      for (const model of reply.models) increment(models, model);
      for (const warning of reply.warnings) record(warnings, warning, line);
    },
    counts: () => ({
      ...rows,
      spread: mapValues(spread, ({ question, outcomes }) =>
        Object.fromEntries([...outcomes].map(([outcome, count]) => [outcomeText(question, outcome), count])),
      ),
      models: Object.fromEntries(models),
      errors: [...errors.values()],
      warnings: [...[...warnings.values()].map(recurringText), ...oneSided()],
    }),
  };
}

import { InvalidRequestError, messageOf, SaysoError } from "../core/errors.js";
import type { JsonQuestions, Questions } from "../core/questions.js";
import { isRecord, own } from "../core/records.js";
import { shutGates } from "../eval/gate.js";
import type { Report } from "../eval/report.js";
import { learnedFileOf, questionsIn } from "../resolve/learned-defaults.js";
import type { ModelSpec } from "../resolve/model-choice.js";
import type { LabelledOptions } from "../tables/labelled-rows.js";
import { evaluateFile, evaluateJournal } from "./evaluate-rows.js";
import type { JournalRowsOptions } from "./journal-rows.js";
import { inOptions, throwInOptions } from "./option-wording.js";
import {
  budgetOf,
  checkOptions,
  MODEL,
  number,
  QUESTIONS,
  questionsOf,
  type Rule,
  SHARE,
  SWITCH,
  TABLE_RULES,
  type TableCallOptions,
  TEXT,
  whole,
} from "./table-options.js";

type JournalFilter = Pick<JournalRowsOptions, "question" | "since" | "origin" | "answeredBy">;

/** The flags of `sayso eval`, in camel case. */
export interface EvaluateOptions
  extends TableCallOptions,
    Pick<LabelledOptions, "label" | "levelsFrom" | "skipBadRows"> {
  /** A table of labelled rows. */
  file?: string;
  /** In place of a file: rows as `learn()` takes them, or any objects with a `column` and a `label`. */
  rows?: Iterable<object> | AsyncIterable<object>;
  /** Takes the journal's labelled decisions in place of a file: all, or those that a filter lets through. */
  fromJournal?: true | JournalFilter;
  /** For rows without their own: by name, or the path of their file. */
  questions?: JsonQuestions | string;
  /** Certifies the threshold that keeps the error under this. */
  maxError?: number;
  /** A model to compare with, on the same rows. */
  baseline?: ModelSpec;
  /** Old labels, each with the one that takes its place. */
  rename?: Record<string, string>;
  minAccuracy?: number;
  /** The least share of each option's rows that must be found. */
  minRecall?: Record<string, number>;
}

export interface EvaluateResult extends Report {
  /** Each reason for which `sayso eval` would exit with 1. */
  problems: string[];
  /** What was left out in reading the rows. */
  notes: string[];
}

const FILTER_RULES: Record<keyof JournalFilter, Rule> = {
  question: TEXT,
  since: ["a Date", (value) => value instanceof Date && !Number.isNaN(value.getTime())],
  origin: TEXT,
  answeredBy: TEXT,
};

const RULES: Record<keyof EvaluateOptions, Rule> = {
  file: TEXT,
  rows: [
    "an array or another iterable of { input, label }",
    (value) =>
      typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value),
  ],
  fromJournal: ["true, or a filter", (value) => value === true || isRecord(value)],
  questions: QUESTIONS,
  ...TABLE_RULES,
  label: TEXT,
  levelsFrom: whole(0, 1),
  skipBadRows: SWITCH,
  rename: [
    'new labels by old, such as { bug: "defect" }',
    (value) => isRecord(value) && Object.values(value).every(TEXT[1]),
  ],
  maxError: number("a number between 0 and 1, such as 0.05", (value) => value > 0 && value < 1),
  baseline: MODEL,
  minAccuracy: SHARE,
  minRecall: [
    "shares by option, such as { fraud: 0.95 }",
    (value) => isRecord(value) && Object.values(value).every(SHARE[1]),
  ],
};

/** Rows of `learn()` as a table has them: one may name its question, and a model's label is no truth to measure by. */
async function tableRows({ rows = [], model, signal }: EvaluateOptions, given?: Questions): Promise<unknown[]> {
  const file = given ? undefined : await learnedFileOf(model);
  const questions = file ? questionsIn(file) : (given ?? {});
  const all: unknown[] = [];
  for await (const row of rows) {
    signal?.throwIfAborted();
    const { name, question, modelLabelled }: Record<string, unknown> = isRecord(row) ? row : {};
    const named = question === undefined && typeof name === "string" && own(questions, name);
    all.push(modelLabelled ? { ...row, label: undefined } : named ? { ...row, question: named } : row);
  }
  return all;
}

async function checkedEvaluation(options: EvaluateOptions): Promise<EvaluateResult> {
  checkOptions(options, RULES, "evaluate()");
  const { file, rows, fromJournal, minAccuracy, minRecall = {} } = options;
  if ([file, rows, fromJournal].filter((source) => source !== undefined).length !== 1) {
    throw new InvalidRequestError(
      "evaluate() needs one source of labelled rows\nGive one of file, rows and fromJournal.",
    );
  }
  const filter = typeof fromJournal === "object" ? fromJournal : {};
  checkOptions(filter, FILTER_RULES, "fromJournal");
  const notes = new Set<string>();
  const questions = options.questions === undefined ? undefined : await questionsOf(options.questions);
  const rename = Object.entries(options.rename ?? {});
  const reading = { questions, rename, onWarning: (note: string) => void notes.add(note) };
  const run = { ...options, budget: budgetOf(options) };
  const { report, stopped } = await (fromJournal
    ? evaluateJournal({ ...filter, ...reading }, run)
    : evaluateFile(file ?? (await tableRows(options, questions)), { ...options, ...reading }, run));
  if (stopped !== undefined)
    throw Object.assign(new SaysoError(`the run ended early: ${messageOf(stopped)}`, { cause: stopped }), { report });
  const problems = shutGates(report, { minAccuracy, minRecall: Object.entries(minRecall) });
  return { ...report, problems, notes: [...notes] };
}

/**
 * Measures a model on labelled rows, as `sayso eval` does. A run that ends early throws, with the `report` so far on the error.
 * @example const { accuracy, problems } = await evaluate({ file: "labelled.csv", questions, minAccuracy: 0.9 });
 */
export async function evaluate(options: EvaluateOptions): Promise<EvaluateResult> {
  const { problems, notes, ...report } = await checkedEvaluation(options).catch((error) =>
    throwInOptions(error, RULES),
  );
  const reword = (message: string): string => inOptions(message, RULES);
  return { ...report, problems: problems.map(reword), notes: notes.map(reword) };
}

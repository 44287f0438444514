import { readFileSync, statSync } from "node:fs";
import { checkMembers, checkQuestions, checkSwitch } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import type { JsonQuestions } from "../core/questions.js";
import { isRecord, mapValues } from "../core/records.js";
import { quote, suggest } from "../core/suggest.js";
import { narrowedMode } from "../files/mode.js";
import { replaceFileFrom } from "../files/replace.js";
import { checkOutput, checkWritable } from "../files/writable.js";
import type { LearnRow } from "../learn/data-sets.js";
import { type LearnResult as Learned, type LearnFileOptions, learnFile } from "../learn/learn-file.js";
import type { TeacherReport } from "../learn/teacher.js";
import type { UnlabelledRow } from "../learn/unlabelled.js";
import { isLearnedFile, type LearnedFile } from "../models/learned/file.js";
import { EMBEDDER_NAMES } from "../models/learned/index.js";
import { type EmbedderName, embedder } from "../models/local/embedder.js";
import { localModel } from "../models/local/index.js";
import { READER } from "../models/local/pull/pins.js";
import { LATEST } from "../models/local/recipes.js";
import type { Budget } from "../models/wrappers/budget.js";
import type { ModelSpec } from "../resolve/model-choice.js";
import { recurringText } from "../run/tally.js";
import { budgetOf, CALLBACK, checkOptions, MODEL, RATE, TABLE_RULES, type TableCallOptions } from "./table-options.js";

type Row = LearnRow | UnlabelledRow;

export interface LearnOptions
  extends Omit<LearnFileOptions, "rows">,
    Pick<TableCallOptions, "maxCost" | "price" | "concurrency"> {
  /** Each needs its label, unless there is a `teacher`. */
  rows: Iterable<Row> | AsyncIterable<Row>;
  /** Where to write the file. It ends in `.sayso.json`. */
  out?: string;
  /** Lets `out` replace a file that is not a learned one. */
  overwrite?: boolean;
  /** `english` (the default) or `multilingual`. */
  embedder?: EmbedderName;
  /** False never tries the reader, so that answers are sure to be fast, though maybe worse than with no labels. */
  reader?: boolean;
  /** Labels the rows that have no label. Read its vendor's terms first. Jev is refused, since TypeSafe's forbid this. */
  teacher?: ModelSpec;
  /** The most requests a second to a hosted teacher. */
  rate?: number;
  /** Hears of the teacher's terms, price and failures as they come. Without it, they are among the `warnings`. */
  onNote?: (message: string) => void;
}

export interface LearnResult extends Learned {
  teacher?: TeacherReport;
}

const { maxCost, price, concurrency } = TABLE_RULES;
const TEACHER_RULES = { maxCost, price, concurrency, rate: RATE };
const RULES = { column: TABLE_RULES.column, teacher: MODEL, onNote: CALLBACK, ...TEACHER_RULES };

const MEMBERS = [
  "rows",
  "questions",
  "out",
  "overwrite",
  "truncate",
  "verbatim",
  "maxError",
  "catchAllShare",
  "embedder",
  "reader",
  "signal",
  "onProgress",
  ...Object.keys(RULES),
];

function check(options: LearnOptions): void {
  if (!isRecord(options))
    throw new InvalidRequestError("learn() takes one object\nCall learn({ rows, questions, out }).");
  checkMembers(options, MEMBERS, "the argument of learn()");
  const { rows, questions, out, maxError, catchAllShare, embedder = "english" } = options;
  if (typeof rows !== "object" || rows === null || !(Symbol.iterator in rows || Symbol.asyncIterator in rows)) {
    throw new InvalidRequestError("rows is not a list\nGive an array or another iterable of { input, label }.");
  }
  checkSwitch(options.verbatim, "verbatim");
  checkOptions(
    mapValues(RULES, (_, name) => Reflect.get(options, name)),
    RULES,
    "learn()",
  );
  const stray = Object.keys(TEACHER_RULES).find((name) => Reflect.get(options, name) !== undefined);
  if (stray && options.teacher === undefined)
    throw new InvalidRequestError(`${stray} is for a teacher\nAdd teacher, or leave ${stray} out.`);
  if (questions !== undefined) checkQuestions(questions);
  if (out !== undefined && !(typeof out === "string" && out.endsWith(".sayso.json"))) {
    throw new InvalidRequestError(
      `${quote(String(out))} cannot name a learned file\nEnd the name in .sayso.json, by which --model knows it.`,
    );
  }
  for (const [name, value] of Object.entries({ maxError, catchAllShare })) {
    if (value === undefined || (typeof value === "number" && value > 0 && value < 1)) continue;
    throw new InvalidRequestError(`${name} is ${String(value)}\nGive a number between 0 and 1, such as 0.05.`);
  }
  if (!EMBEDDER_NAMES.includes(embedder)) {
    throw new InvalidRequestError(
      `there is no embedder ${quote(String(embedder))}\n${suggest(String(embedder), EMBEDDER_NAMES)}`,
    );
  }
}

function checkOut(out: string, overwrite: boolean | undefined, reads: readonly string[]): void {
  checkWritable(out);
  const isFile = statSync(out, { throwIfNoEntry: false })?.isFile();
  const replaceable = overwrite === true || (isFile && isLearnedFile(new TextDecoder().decode(readFileSync(out))));
  checkOutput(out, { reads, overwrite: replaceable });
}

/** The rows to learn from, and what the teacher did, if there is one. */
async function withTeacher(
  options: LearnOptions,
  budget: Budget | undefined,
  onNote: (message: string) => void,
): Promise<{ rows: LearnFileOptions["rows"]; report?: TeacherReport; file?: LearnedFile }> {
  const { teacher } = options;
  // A row with no label is refused as it is read.
  if (teacher === undefined) return { rows: options.rows as LearnFileOptions["rows"] };
  const { taughtRows } = await import("./learn-teacher.js");
  const taught = await taughtRows({ ...options, teacher, budget, onNote });
  const { errors, warnings } = taught.report;
  for (const recurring of [...warnings, ...errors]) onNote(`the teacher: ${recurringText(recurring)}`);
  return taught;
}

/** `learn`, for a command that `reads` files, the first of which has the rows. `out` never replaces one. */
export async function learnFrom(
  reads: readonly string[],
  options: LearnOptions,
  budget?: Budget,
): Promise<LearnResult> {
  check(options);
  const { out, overwrite, signal } = options;
  signal?.throwIfAborted();
  // Before the work, so that none is lost to a wrong path.
  if (out) checkOut(out, overwrite, reads);
  const feature = { id: READER.repository, revision: READER.revision, recipe: LATEST };
  const reader =
    options.reader === false ? undefined : { model: localModel({ recipe: LATEST, asGiven: true }), feature };
  const notes: string[] = [];
  const onNote = options.onNote ?? ((note: string): void => void notes.push(note));
  const { rows, report, file } = await withTeacher(options, budget ?? budgetOf(options), onNote);
  const result = await learnFile(
    { ...options, rows },
    { embedder: embedder(options.embedder ?? "english"), reader },
    file,
  );
  signal?.throwIfAborted();
  // Its hashes and centroids give away something of the rows.
  if (out) await replaceFileFrom(out, [result.file], { mode: reads[0] ? narrowedMode(reads[0], out) : undefined });
  return { ...result, warnings: [...notes, ...result.warnings], ...(report && { teacher: report }) };
}

/**
 * Fits a learned file from labelled rows. The same rows give the same file.
 * @example
 * const { reports } = await learn({ rows, questions: { team }, out: "triage.sayso.json", maxError: 0.05 });
 */
export const learn = (options: Omit<LearnOptions, "questions"> & { questions?: JsonQuestions }): Promise<LearnResult> =>
  // The questions are checked first.
  learnFrom([], options as LearnOptions);

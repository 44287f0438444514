import { statSync } from "node:fs";
import { FileError, InvalidRequestError } from "../core/errors.js";
import { type Case, casesOf, type EvaluateOptions, type Evaluation, evaluate } from "../eval/evaluate.js";
import { Scorecard } from "../eval/scorecard.js";
import { columnsIn, learnedFileOf, questionsIn } from "../resolve/learned-defaults.js";
import { type ResolveOptions, resolveModel } from "../resolve/resolve-model.js";
import { type LabelledOptions, type LabelledRow, labelledRows } from "../tables/labelled-rows.js";
import { isFolder } from "../tables/mail-files.js";
import { objectTable } from "../tables/object-table.js";
import { type JournalRowsOptions, journalRows } from "./journal-rows.js";

export interface RunOptions
  extends Pick<ResolveOptions, "model" | "fallback" | "minConfidence" | "budget">,
    Omit<EvaluateOptions, "onProgress" | "baseline"> {
  baseline?: ResolveOptions["model"];
  limit?: number;
  onProgress?: (done: number, total: number) => void;
}

/** Reads the rows through before any model is asked, so that a bad line costs no time or money. */
async function checkedRun(
  read: () => AsyncIterable<LabelledRow>,
  rereadable: boolean,
  options: RunOptions,
): Promise<Evaluation> {
  const { model, fallback, minConfidence, budget, limit, onProgress } = options;
  const held: Case[] = [];
  let total = 0;
  for await (const one of casesOf(read(), limit)) {
    options.signal?.throwIfAborted();
    total++;
    if (!rereadable) held.push(one);
  }
  if (total === 0)
    throw new FileError('there is no labelled row to measure on\nEach row needs an "input" and a "label".');
  const cases = rereadable ? casesOf(read(), limit) : held;
  const answerer = await resolveModel({ model, fallback, minConfidence, budget, retry: true });
  const baseline =
    options.baseline === undefined ? undefined : await resolveModel({ model: options.baseline, budget, retry: true });
  return evaluate(answerer, cases, { ...options, baseline, onProgress: (done) => onProgress?.(done, total) });
}

const isRereadable = (path: unknown): boolean =>
  typeof path === "string" &&
  path !== "-" &&
  (isFolder(path) || statSync(path, { throwIfNoEntry: false })?.isFile() === true);

/** Measures a model on a table of labelled rows. Only a pipe, which cannot be read twice, is held in memory. */
export async function evaluateFile(
  source: string | readonly unknown[],
  table: LabelledOptions,
  options: RunOptions,
): Promise<Evaluation> {
  const rows = typeof source === "string" ? source : objectTable(source);
  const file = table.questions && table.column ? undefined : await learnedFileOf(options.model);
  const learned = file && { defaultQuestions: questionsIn(file), column: columnsIn(file, table.column) };
  return checkedRun(
    () => labelledRows(rows, { ...table, ...learned, limit: options.limit }),
    isRereadable(source),
    options,
  );
}

/** Measures the answers that the journal holds against its labels. A model that is named is asked afresh instead. */
export async function evaluateJournal(journal: JournalRowsOptions, options: RunOptions): Promise<Evaluation> {
  if ((options.model ?? options.fallback ?? options.minConfidence ?? options.baseline) !== undefined) {
    async function* besideRecorded(): AsyncGenerator<LabelledRow> {
      for await (const row of journalRows(journal)) {
        yield row.answer.type === "refusal" || row.carried ? row : { ...row, recorded: { "the journal": row.answer } };
      }
    }
    return checkedRun(besideRecorded, true, options);
  }
  if (journal.vendorAnswers) {
    throw new InvalidRequestError(
      "a vendor's answers would be measured against themselves\nName the model to measure with --model.",
    );
  }
  const scorecard = new Scorecard();
  for await (const row of journalRows(journal)) {
    if (row.carried) {
      throw new InvalidRequestError(
        "the journal's answers are to an earlier wording\nName the model to measure with --model.",
      );
    }
    options.signal?.throwIfAborted();
    scorecard.answered(row, row.answer, row.source);
    if (row.line === options.limit) break;
  }
  const report = scorecard.report(options);
  if (report.rows === 0)
    throw new FileError("every labelled decision was refused\nMeasure another model on them with --model.");
  return { report };
}

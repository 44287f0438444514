import { tmpdir } from "node:os";
import { Scratch } from "../batch/scratch.js";
import { rereadable } from "../batch/source.js";
import type { Questions } from "../core/questions.js";
import { quote } from "../core/suggest.js";
import type { LearnedFile } from "../models/learned/file.js";
import { entryFor } from "../models/learned/match.js";
import { type AnsweredTable, answeredTable } from "../report/answered-table.js";
import { compare } from "../report/changes.js";
import { type DriftOptions, driftOf, TextSample } from "../report/drift.js";
import { ColumnSurvey, type Grouping } from "../report/grouping.js";
import type { Report } from "../report/outline.js";
import { EXCERPT_CHARACTERS, summarize } from "../report/summary.js";
import { columnsIn, questionsIn } from "../resolve/learned-defaults.js";
import { requireColumn } from "../tables/columns.js";
import { expectedColumns, inputColumns } from "../tables/input-columns.js";
import { openTable } from "../tables/open-table.js";
import type { ReadingOptions, Table } from "../tables/table.js";
import { nameOf } from "../tables/text-chunks.js";

export interface ReportOptions extends Pick<ReadingOptions, "encoding">, Pick<DriftOptions, "onProgress"> {
  learned?: LearnedFile;
  questions?: Questions;
  column?: readonly string[];
  /** Columns by which the answers are broken down. */
  by?: readonly string[];
  /** An earlier batch's output. */
  against?: string;
  minConfidence?: number;
  /** Texts for each answer, of the surest and of the least sure. With 0 the report has none. */
  examples: number;
  onWarning?: (message: string) => void;
}

async function groupingsOf(table: Table, by: readonly string[], warn: ReportOptions["onWarning"]): Promise<Grouping[]> {
  const surveys = by.map((column) => new ColumnSurvey(requireColumn(table, column, "--by")));
  for await (const row of table.rows) for (const survey of surveys) survey.add(row);
  const groupings = surveys.map((survey) => survey.grouping());
  for (const { column, isAmbiguous } of groupings) {
    if (isAmbiguous)
      warn?.(
        `the dates in ${quote(column)} may have the day or the month first, so they are not put in periods\nWrite them as 2026-03-04.`,
      );
  }
  return groupings;
}

/** Sums up what a batch wrote. It holds no more of the rows than it shows, and a sample to hold against a learned file. */
export async function report(file: string, options: ReportOptions): Promise<Report> {
  const { by = [], against, minConfidence, examples, encoding, onProgress, onWarning } = options;
  const questions = options.questions ?? questionsIn(options.learned);
  const isLearned = ([name, question]: [string, Questions[string]]): unknown =>
    entryFor(options.learned?.questions ?? [], name, question);
  // The settings may name a learned file that has nothing to do with these questions.
  const learned = Object.entries(questions).some(isLearned) ? options.learned : undefined;
  const column = columnsIn(options.learned, options.column);
  // A batch writes one header and then rows alone, so there is nothing to guess.
  const reading = { encoding, headerRows: 1, footerRows: 0, rowsIn: ".", expected: expectedColumns(column) };
  async function open(path: string, name: string, isEarlier = false): Promise<AnsweredTable> {
    const table = answeredTable(await openTable(path, { ...reading, name }), questions, { learned, isEarlier });
    const missing = Object.keys(questions).filter((one) => !table.asked.some((asked) => asked.name === one));
    if (missing.length > 0) onWarning?.(`${name} has no answers to ${missing.map(quote).join(", ")}`);
    return table;
  }
  const scratch = new Scratch(tmpdir());
  try {
    const name = nameOf(file);
    const path = by.length > 0 ? await rereadable({ file }, scratch) : file;
    const table = await open(path, name);
    const sample = learned?.profile && new TextSample();
    const textColumns = examples > 0 || sample ? inputColumns(table.theirs, column) : [];
    const earlier = against === undefined ? undefined : await open(against, nameOf(against), true);
    const groupings =
      by.length > 0 ? await groupingsOf(await openTable(path, { ...reading, name }), by, onWarning) : [];
    const now = await summarize(table, { minConfidence, examples, groupings, textColumns, sample });
    const was = earlier && (await summarize(earlier, { minConfidence, examples: 0, groupings: [], textColumns: [] }));
    const drift =
      learned &&
      (await driftOf(learned, sample?.inputs() ?? [], {
        examples: [2 * examples, EXCERPT_CHARACTERS],
        onProgress,
      }));
    return { ...now, against: was && compare(now, was), drift };
  } finally {
    scratch.close();
  }
}

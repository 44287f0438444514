import { digestOf, taskOf } from "../batch/source.js";
import { InvalidRequestError, messageOf } from "../core/errors.js";
import type { Input, Questions } from "../core/questions.js";
import { quote } from "../core/suggest.js";
import type { Label } from "../journal/entry.js";
import { cellOf, findColumn, isBlank, requireColumn } from "../tables/columns.js";
import { expectedColumns, inputColumns } from "../tables/input-columns.js";
import type { LabelledOptions } from "../tables/labelled-rows.js";
import { isLabel, truthOf } from "../tables/labels.js";
import { looseName } from "../tables/names.js";
import { openTable } from "../tables/open-table.js";
import { type NamedQuestion, Renames } from "../tables/renames.js";
import type { ReadingOptions, Row, Table } from "../tables/table.js";
import { cellText } from "../tables/write-rows.js";
import { inputText } from "../text/input-text.js";
import { ifValid } from "./earlier.js";

/** The source of a label that the file came with. */
export const FROM_FILE = "file";

export interface SourceOptions extends ReadingOptions, Pick<LabelledOptions, "label" | "levelsFrom" | "rename"> {
  /** From which the rows can be read more than once. */
  path: string;
  name: string;
  questions: Questions;
  column?: readonly string[];
}

/** A question, and where its labels are or will be. */
export interface Asked extends NamedQuestion {
  column: string;
}

export interface SourceRow {
  row: Row;
  /** Left out where there is nothing to label. */
  text?: { key: string; input: Input; characters: number };
  /** Those that it came with, by question name. */
  labels: Map<string, Label>;
  /** What is wrong with it, or with one of its labels. */
  fault?: string;
}

export interface Source {
  table: Table;
  textColumns: string[];
  asked: Asked[];
  renames: Renames;
  randomColumn: string;
  rows: AsyncIterable<SourceRow>;
}

/** Whether a column with a question's name holds a model's answers, as a batch writes them, or no answers at all. */
function holdsOther(table: Table, asked: Asked, renames: Renames): boolean {
  const isAnswer = (cell: unknown): boolean => ifValid(() => renames.read(asked, cell, "")) !== undefined;
  const cells = table.sample.map((row) => cellOf(row, asked.column)).filter((cell) => !isBlank(cell));
  return table.columns.includes(`${asked.column}_confidence`) || (cells.length > 0 && !cells.some(isAnswer));
}

/** Labels go where `labelledRows` looks for them. */
function askedIn(table: Table, { questions, label }: SourceOptions, renames: Renames): Asked[] {
  const all = Object.entries(questions).map(([name, question]) => ({
    name,
    question,
    column: findColumn(table, name) ?? name,
  }));
  const [only, another] = all;
  if (only && !another) {
    const usual = label ? requireColumn(table, label, "--label") : findColumn(table, "label");
    const isUnnamed = only.name === "answer" && findColumn(table, only.name) === undefined;
    return [{ ...only, column: usual ?? (isUnnamed || holdsOther(table, only, renames) ? "label" : only.column) }];
  }
  if (label !== undefined) {
    throw new InvalidRequestError(
      `--label names one column, but there are ${all.length} questions\nLeave it out, and name each question's column as the question is named.`,
    );
  }
  const blocked = all.find((asked) => holdsOther(table, asked, renames));
  if (blocked) throw columnTaken(blocked);
  return all;
}

const columnTaken = ({ name, column }: Asked): Error =>
  new InvalidRequestError(
    `the labels of ${quote(name)} would go in the column ${quote(column)}, which holds something else\nRename the question or the column.`,
  );

/** Saving a file again may change its line ends and spaces, which makes it no other text. */
const keyOf = (input: Input): string => digestOf(inputText(input).normalize().replace(/\s+/g, " ").trim());

/** Opens a file to label. Its rows are read as they are used. */
export async function openSource(options: SourceOptions): Promise<Source> {
  const { path, questions, column, label, levelsFrom } = options;
  const wanted = label === undefined ? ["label", ...Object.keys(questions)] : [label];
  const table = await openTable(path, { ...options, expected: expectedColumns(column), wanted });
  const textColumns = inputColumns(table, column);
  const renames = new Renames(options.rename, questions);
  const asked = askedIn(table, options, renames);
  const randomColumn = findColumn(table, "random") ?? "random";
  const taken = new Set([...textColumns, randomColumn].map(looseName));
  const blocked = asked.find((one) => taken.size === taken.add(looseName(one.column)).size);
  if (blocked) throw columnTaken(blocked);
  // The labels would be read as answers to those.
  const hasOwnQuestion = (row: Row): boolean => /^\s*\{.*"instructions"/s.test(cellText(cellOf(row, "question")));
  if (table.sample.some(hasOwnQuestion)) {
    throw new InvalidRequestError(
      `the rows of ${table.name} have questions of their own\nTake the column "question" out, or label a journal in \`sayso serve\`.`,
    );
  }

  function sourceRow(row: Row): SourceRow {
    const place = row.file ?? `line ${row.line}`;
    const task = taskOf(row, textColumns);
    const labels = new Map<string, Label>();
    if ("error" in task) return { row, labels, fault: task.isEmpty ? `${place} has no text` : task.error };
    // Who labelled some rows of a file most likely chose them.
    const random = truthOf(cellText(cellOf(row, randomColumn)).trim()) === true;
    let fault: string | undefined;
    for (const { name, question, column } of asked) {
      const cell = cellOf(row, column);
      if (!isLabel(question, cell)) continue;
      try {
        const { outcome: value, counted } = renames.read({ name, question }, cell, place, levelsFrom);
        if (counted && levelsFrom === undefined)
          fault = `${place} has a number for a level\nAdd --levels-from 0 or 1, to say which is the lowest.`;
        else labels.set(name, { value, source: FROM_FILE, random, time: new Date(0).toISOString() });
      } catch (error) {
        fault = messageOf(error);
      }
    }
    return { row, labels, fault, text: { key: keyOf(task.input), input: task.input, characters: task.characters } };
  }
  async function* rows(): AsyncGenerator<SourceRow> {
    for await (const row of table.rows) yield sourceRow(row);
  }
  return { table, textColumns, asked, renames, randomColumn, rows: rows() };
}

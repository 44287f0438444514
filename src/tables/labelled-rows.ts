import { checkQuestion } from "../core/check-questions.js";
import { FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import { type Input, NO_TAGS, type Outcome, predicate, type Question, type Questions } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { quote } from "../core/suggest.js";
import { parseJson } from "../text/parse-json.js";
import { counted } from "../text/wording.js";
import { BadRows } from "./bad-rows.js";
import { cellOf, findColumn, isBlank, requireColumn } from "./columns.js";
import { exactCells } from "./exact-cells.js";
import { type ColumnOption, checkedInput, expectedColumns, inputColumns, inputOf } from "./input-columns.js";
import { isLabel, readLabel, truthOf } from "./labels.js";
import { openTable } from "./open-table.js";
import { respelt } from "./questions-file.js";
import { type Rename, Renames } from "./renames.js";
import type { ReadingOptions, Row, Table } from "./table.js";
import { cellText } from "./write-rows.js";

export interface LabelledRow {
  line: number;
  id?: string;
  input: Input;
  /** The question's name; `answer` for a row's own, unless the row has a `name`. */
  name: string;
  question: Question;
  label: Outcome;
  /** False where the table says that the row was not picked at random, so that it certifies nothing. */
  random?: boolean;
  /** When the decision was made, in a journal or its export, as `toISOString` writes it. */
  time?: string;
  /** Answers that other models gave, by model, as the file has them. */
  recorded?: Record<string, unknown>;
}

export interface LabelledOptions extends ReadingOptions {
  /** For rows that carry no `question` of their own. */
  questions?: Questions;
  /** Taken for `questions` where none are given and the table has no column of its own for them. */
  defaultQuestions?: Questions;
  column?: ColumnOption;
  /** The labels' column, where there is one question. */
  label?: string;
  /** The number by which labels mean a score's lowest level. By default 0, unless the levels are numerals. */
  levelsFrom?: number;
  /** Old labels, and what they are in `questions`. */
  rename?: readonly Rename[];
  /** Only this many labelled rows, from the top. Those below are not read. */
  limit?: number;
  /** Leaves out the rows that are wrong, rather than throwing. */
  skipBadRows?: boolean;
  /** Is handed each question that a row has no label for. The table then needs no column of labels. */
  onUnlabelled?: (row: Omit<LabelledRow, "label">) => void;
  /** Hears of rows and questions without a label, and of lines and attachments that were left out. */
  onWarning?: (message: string) => void;
}

interface Asked {
  name: string;
  question: Question;
  /** Where its labels are. */
  column: string;
  otherwise?: string;
}

const labelCell = (row: Row, { column, otherwise = column }: Asked): unknown =>
  cellOf(row, column) ?? cellOf(row, otherwise);

/** Fewer labels than this may lack the lowest level by chance. */
const LABELS_THAT_TELL = 10;

/** Where a table that has no labels may have some after all, as JSON may in rows far down. */
function unlabelledQuestion(table: Table, [name, question]: [string, Question], { onWarning }: LabelledOptions): Asked {
  onWarning?.(
    `${table.name} has no column of labels for ${quote(name)}\nIf it has labels, name their column with --label.`,
  );
  return { name, question, column: "label", otherwise: name };
}

function sharedQuestions(table: Table, options: LabelledOptions): Asked[] {
  const { questions = {}, label, onWarning, onUnlabelled } = options;
  const entries = Object.entries(questions);
  if (entries.length > 1 && label !== undefined) {
    throw new InvalidRequestError(
      `--label names one column, but there are ${entries.length} questions\nLeave it out, and name each question's column as the question is named.`,
    );
  }
  if (entries.length === 1) {
    return entries.map(([name, question]) => {
      const usual = label === undefined ? (findColumn(table, "label") ?? findColumn(table, name)) : undefined;
      if (onUnlabelled && (usual ?? label) === undefined) return unlabelledQuestion(table, [name, question], options);
      return { name, question, column: usual ?? requireColumn(table, label ?? "label", "--label") };
    });
  }
  const asked = entries.flatMap(([name, question]) => {
    const column = findColumn(table, name) ?? (onUnlabelled && name);
    return column === undefined ? [] : [{ name, question, column }];
  });
  const missing = entries.filter(([name]) => findColumn(table, name) === undefined).map(([name]) => quote(name));
  const problem = `${table.name} has no column of labels for ${missing.join(", ")}\nWith several questions, each one's labels are in the column of its name.`;
  if (missing.length > 0 && asked.length > 0) onWarning?.(problem);
  else if (missing.length > 0 && findColumn(table, "question") === undefined) throw new InvalidRequestError(problem);
  return asked;
}

/** A row's own question: an object, its JSON in a cell, or, where no other is given, a yes/no question's words. */
function ownQuestion(cell: unknown, place: string, hasShared: boolean): Question | undefined {
  let question = cell;
  if (typeof cell === "string" && /^\s*\{\s*"/.test(cell)) {
    question = parseJson(cell);
    if (!question) throw new InvalidRequestError(`${place}: question is not JSON\nCheck its quotes and brackets.`);
  } else if (isBlank(cell) || (hasShared && !isRecord(cell))) return undefined;
  else if (typeof cell === "string") question = predicate(cell);
  question = respelt(question, `${place}: question`);
  checkQuestion(question, `${place}: question`);
  return question;
}

function placedInput(row: Row, columns: readonly string[], place: string): ReturnType<typeof checkedInput> {
  try {
    return checkedInput(row, columns);
  } catch (error) {
    throw new InvalidRequestError(`${place}: ${messageOf(error)}`);
  }
}

/** Each labelled question of each row of a table. Wrong rows throw, together, at the end; one without a label is left out. */
export async function* labelledRows(
  source: string | Table,
  options: LabelledOptions = {},
): AsyncGenerator<LabelledRow> {
  const { questions, defaultQuestions, column, label, levelsFrom, limit, skipBadRows, onWarning, onUnlabelled } =
    options;
  const renames = new Renames(options.rename, questions ?? defaultQuestions);
  const wanted = label === undefined ? ["label", ...Object.keys(questions ?? defaultQuestions ?? {})] : [label];
  const table =
    typeof source !== "string"
      ? source
      : await openTable(source, { ...options, expected: expectedColumns(column), wanted });
  const textColumns = inputColumns(table, column);
  const questionColumn = findColumn(table, "question") ?? "question";
  const hasOwn = table.columns.includes(questionColumn) && !textColumns.includes(questionColumn);
  const shared = sharedQuestions(table, { ...options, questions: questions ?? (hasOwn ? {} : defaultQuestions) });
  const [idColumn, recordedColumn, randomColumn] = ["id", "recorded", "random"].map((name) => findColumn(table, name));
  const isExport = table.columns.includes("labelSource");
  const unlabelled = { count: 0, firstLine: 0 };
  const numbered = new Map<string, { count: number; lowest: number }>();
  let attachments: string | undefined;

  const noQuestion = (place: string): Error =>
    new InvalidRequestError(`${place} has no question\nGive --questions FILE, or a "question" in each row.`);
  // These would be the fault of every row.
  if (shared.length === 0 && !table.columns.includes(questionColumn)) throw noQuestion(table.name);
  if (shared.length === 0 && !onUnlabelled) requireColumn(table, label ?? "label", "--label");

  function askedIn(row: Row, place: string): Asked[] {
    const cell = textColumns.includes(questionColumn) ? undefined : cellOf(row, questionColumn);
    const question = ownQuestion(cell, place, shared.length > 0);
    if (question) {
      const name = cellOf(row, "name");
      const column = onUnlabelled && !label ? "label" : requireColumn(table, label ?? "label", "--label");
      return [{ name: typeof name === "string" && name !== "" ? name : "answer", question, column }];
    }
    if (shared.length > 0) return shared;
    throw noQuestion(place);
  }

  function extrasOf(row: Row): Partial<LabelledRow> {
    const id = idColumn && (exactCells(row).get(idColumn) ?? cellOf(row, idColumn));
    const recorded = recordedColumn && cellOf(row, recordedColumn);
    const time = isExport && new Date(cellText(cellOf(row, "time"))).toJSON();
    return {
      ...(time && { time }),
      ...(!isBlank(id) && { id: String(id) }),
      ...(isRecord(recorded) && { recorded }),
      ...(randomColumn && { random: truthOf(cellText(cellOf(row, randomColumn)).trim()) ?? !isExport }),
    };
  }

  function labelledIn(row: Row): LabelledRow[] {
    const { line } = row;
    const place = row.file ?? `${table.name} line ${line}`;
    if (row.problem) throw new FileError(`${place} ${row.problem}`);
    const all = askedIn(row, place);
    const labelled = all.filter((asked) => isLabel(asked.question, labelCell(row, asked)));
    for (const { name, question } of all.filter((asked) => !labelled.includes(asked))) {
      onUnlabelled?.({ line, input: inputOf(row, textColumns), name, question, ...extrasOf(row) });
    }
    if (labelled.length === 0) return [];
    const { input, warnings } = placedInput(row, textColumns, place);
    attachments ??= warnings[0] && `${place} is the first row where ${warnings[0]}`;
    const extras = extrasOf(row);
    return labelled.map((asked) => {
      const { name, question, column } = asked;
      const where = shared.length > 1 ? `${place}, column ${quote(column)},` : place;
      const cell = labelCell(row, asked);
      const isOwn = !shared.includes(asked);
      const read = isOwn ? readLabel(question, cell, where, levelsFrom) : renames.read(asked, cell, where, levelsFrom);
      if (read.counted) {
        const { count, lowest } = numbered.get(name) ?? { count: 0, lowest: Number.POSITIVE_INFINITY };
        numbered.set(name, { count: count + 1, lowest: Math.min(lowest, Number(read.outcome)) });
      }
      const heir = isOwn && renames.heirOf(question);
      if (!heir) return { line, input, name, question, label: read.outcome, ...extras };
      const carried = { ...heir, label: renames.carry(question, read.outcome, heir, where), recorded: undefined };
      return { line, input, ...extras, ...carried, ...(!renames.keepsMeaning(question, heir) && { random: false }) };
    });
  }

  const bad = new BadRows(table.name);
  let taken = 0;
  for await (const row of table.rows) {
    let found: LabelledRow[] | undefined;
    try {
      found = labelledIn(row);
    } catch (error) {
      if (!(error instanceof FileError || error instanceof InvalidRequestError)) throw error;
      bad.add(error);
    }
    if (found?.length === 0 && unlabelled.count++ === 0) unlabelled.firstLine = row.line;
    if (found && (skipBadRows || bad.count === 0)) yield* found;
    const counts = found ? found.length > 0 : !skipBadRows;
    if (counts && ++taken === limit) break;
  }

  if (bad.count > 0 && !skipBadRows) throw bad.error();
  if (bad.count > 0) onWarning?.(bad.warning());
  for (const note of table.notes) onWarning?.(note);
  for (const warning of limit ? [] : renames.warnings()) onWarning?.(warning);
  if (attachments) onWarning?.(attachments);
  if (unlabelled.count > 0 && !onUnlabelled) {
    const rows = counted(unlabelled.count, "row");
    const fix = shared.some(({ question }) => question.type === "tags") ? `\nFor no tags, write ${NO_TAGS}.` : "";
    onWarning?.(`left out ${rows} of ${table.name} without a label, from line ${unlabelled.firstLine}${fix}`);
  }
  for (const [name, { count, lowest }] of numbered) {
    if (levelsFrom !== undefined || lowest === 0 || count < LABELS_THAT_TELL) continue;
    throw new InvalidRequestError(
      `no label of ${quote(name)} in ${table.name} is 0, so it is unclear which number is the lowest level\nAdd --levels-from 1 if your ratings start at 1, or else --levels-from 0.`,
    );
  }
}

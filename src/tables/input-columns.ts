import { plainInput } from "../core/check-input.js";
import { InvalidRequestError } from "../core/errors.js";
import type { Input } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { quote } from "../core/suggest.js";
import { parseJson } from "../text/parse-json.js";
import { cellOf, findColumn, isBlank, isRepeated, recordOf, requireColumn } from "./columns.js";
import { leavesOf, stepsOf } from "./paths.js";
import type { Row, Table } from "./table.js";

/** What `--column` was given, once or several times. */
type NamedColumns = string | readonly string[] | undefined;
/** Those, or else the columns that a learned file remembers. */
export type ColumnOption = NamedColumns | { remembered: readonly string[] };

const USUAL = ["input", "text"];
const isRemembered = (column: ColumnOption): column is Exclude<ColumnOption, NamedColumns> => isRecord(column);

/** The names under which the text is looked for. */
export const expectedColumns = (column: ColumnOption): string[] =>
  isRemembered(column) ? [...column.remembered, ...USUAL] : [column ?? USUAL].flat();

/** The columns that hold the text: those named, else `input`, else `text`, else the only member of JSON rows. */
export function inputColumns(table: Table, column: ColumnOption): string[] {
  if (isRemembered(column)) {
    const has = (name: string): boolean => findColumn(table, name) !== undefined;
    // A table of another shape, such as the journal's export, is read as if nothing were remembered.
    const isOther = !column.remembered.some(has) && (table.textColumns || USUAL.some(has));
    return inputColumns(table, isOther ? undefined : column.remembered);
  }
  if (column !== undefined) return [column].flat().map((name) => requireColumn(table, name, "--column"));
  if (table.textColumns) return [...table.textColumns];
  const usual = findColumn(table, "input") ?? findColumn(table, "text");
  const [only, another] = table.columns;
  if (usual !== undefined) return [usual];
  if (only === undefined || another !== undefined) return [requireColumn(table, "input", "--column")];
  if (table.isJson) return [only];
  // Taking a bare list's first line for a header would lose a row.
  throw new InvalidRequestError(
    `${table.name} starts with ${quote(only)}, which may be its header or its first row\nName a header with --column, or put a line that says "text" above the rows.`,
  );
}

/** A row's cell. Those of a repeated column are one text, with an empty line between them. */
function textIn(row: Row, column: string): unknown {
  const cell = cellOf(row, column);
  return Array.isArray(cell) && isRepeated(row, column) ? cell.join("\n\n") : cell;
}

/** What a row gives a model: its one cell, or an object of several. A row with nothing there gives "". */
export function inputOf(row: Row, columns: readonly string[]): Input {
  const [first] = columns;
  if (first !== undefined && columns.length === 1) {
    const cell = textIn(row, first) ?? "";
    if (typeof cell === "object") return cell;
    // An export of the journal says which of its texts were JSON.
    const json = row.cells[row.columns.indexOf("inputType")] === "json" && first === "input" && parseJson(String(cell));
    return typeof json === "object" && json !== null ? json : String(cell);
  }
  const filled = columns.map((name) => [name.trim(), textIn(row, name)]).filter(([, cell]) => !isBlank(cell));
  return filled.length > 0 ? Object.fromEntries(filled) : "";
}

/** The member of a JSON row that most likely holds its text: one named as an empty column is, or else the longest. */
function otherText(row: Row, columns: readonly string[]): string | undefined {
  const lastName = (path: string): string | undefined => stepsOf(path).at(-1);
  const texts = [...leavesOf(recordOf(row))].filter(([, leaf]) => typeof leaf === "string" && /\p{L}/u.test(leaf));
  const namesake = texts.find(([path]) => columns.map(lastName).includes(lastName(path)));
  const words = ([, text]: [string, unknown]): number => String(text).split(/\s+/).length;
  return (namesake ?? texts.filter((text) => words(text) > 1).sort((a, b) => words(b) - words(a))[0])?.[0];
}

/** What a model reads of a row. It throws if that is nothing, or too much. */
export function checkedInput(row: Row, columns: readonly string[]): ReturnType<typeof plainInput> {
  const given = inputOf(row, columns);
  const other = isBlank(given) && row.json !== undefined && otherText(row, columns);
  if (!other) return plainInput(given);
  const flags = [...columns, other].map((column) => `--column ${column}`).join(" ");
  throw new InvalidRequestError(`input is empty, but ${quote(other)} holds text\nTo read that too, give ${flags}.`);
}

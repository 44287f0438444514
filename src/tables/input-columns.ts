import { InvalidRequestError } from "../core/errors.js";
import type { Input } from "../core/questions.js";
import { quote } from "../core/suggest.js";
import { parseJson } from "../text/parse-json.js";
import { cellOf, findColumn, isBlank, requireColumn } from "./columns.js";
import type { Row, Table } from "./table.js";

/** What `--column` was given, once or several times. */
export type ColumnOption = string | readonly string[] | undefined;

/** The names under which the text is looked for. */
export const expectedColumns = (column: ColumnOption): string[] => [column ?? ["input", "text"]].flat();

/** The columns that hold the text: those named, else `input`, else `text`, else the only member of JSON rows. */
export function inputColumns(table: Table, column: ColumnOption): string[] {
  if (column !== undefined) return [column].flat().map((name) => requireColumn(table, name, "--column"));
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

/** What a row gives a model: its one cell, or an object of several. A row with nothing there gives "". */
export function inputOf(row: Row, columns: readonly string[]): Input {
  const [first] = columns;
  if (first !== undefined && columns.length === 1) {
    const cell = cellOf(row, first) ?? "";
    if (typeof cell === "object") return cell;
    // An export of the journal says which of its texts were JSON.
    const json = row.cells[row.columns.indexOf("inputType")] === "json" && first === "input" && parseJson(String(cell));
    return typeof json === "object" && json !== null ? json : String(cell);
  }
  const filled = columns.map((name) => [name.trim(), cellOf(row, name)]).filter(([, cell]) => !isBlank(cell));
  return filled.length > 0 ? Object.fromEntries(filled) : "";
}

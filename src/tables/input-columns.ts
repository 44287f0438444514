import type { Input } from "../core/questions.js";
import { parseJson } from "../text/parse-json.js";
import { cellOf, findColumn, isBlank, requireColumn } from "./columns.js";
import type { Row, Table } from "./table.js";

/** What `--column` was given, once or several times. */
export type ColumnOption = string | readonly string[] | undefined;

const USUAL_NAMES = ["input", "text"];

/** The names under which the text is looked for. */
export const expectedColumns = (column: ColumnOption): string[] => [column ?? USUAL_NAMES].flat();

/** The columns that hold the text: those named, else `input`, else `text`, else the only one. */
export function inputColumns(table: Table, column: ColumnOption): string[] {
  if (column !== undefined) return [column].flat().map((name) => requireColumn(table, name, "--column"));
  const only = table.columns.length === 1 ? table.columns[0] : undefined;
  const usual = USUAL_NAMES.reduce<string | undefined>((found, name) => found ?? findColumn(table, name), undefined);
  return [usual ?? only ?? requireColumn(table, "input", "--column")];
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

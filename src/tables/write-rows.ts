import Papa from "papaparse";
import { escapedJson } from "../text/escaped-json.js";

export type OutputFormat = "csv" | "tsv" | "jsonl";

// A spreadsheet runs a cell that starts with one of = + - @, even after white space. It reads a signed number, such
// as -3.5, -1,200 or -$5, as a number, and a lone dash as text. A text that looks guarded already is guarded again,
// so that reading gives it back.
const GUARDED = /^'*(?![-+]\p{Sc}?[\d.,]+(?:[eE][-+]?\d+| ?[%\p{Sc}])?$|-$)(?:[\t\r]|\s*[-=+@＝＋－＠])/u;

/** A cell as it was before `csvLine` guarded it. */
export const unguarded = (cell: string): string => (cell[0] === "'" && GUARDED.test(cell) ? cell.slice(1) : cell);

/** A value as the text of a cell. */
export const cellText = (value: unknown): string =>
  value === undefined || value === null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value);

/** One line of CSV or TSV. A cell that a spreadsheet would run gets a `'` before it, so that it stays text. */
export function csvLine(cells: readonly unknown[], format: "csv" | "tsv" = "csv"): string {
  const delimiter = format === "tsv" ? "\t" : ",";
  const texts = cells.map(cellText);
  // Two quoted cells in a row tell a reader that the quotes are meant, and the tabs inside them no separators.
  const quotes = format === "tsv" && texts.some((text) => text.includes("\t"));
  return `${Papa.unparse([texts], { delimiter, quotes, escapeFormulae: GUARDED })}\n`;
}

/** The lines of a file of records, each with its line end. CSV has a header and `columns`; JSONL has every member. */
export async function* recordLines(
  format: OutputFormat,
  columns: readonly string[],
  records: AsyncIterable<object> | Iterable<object>,
): AsyncGenerator<string> {
  if (format !== "jsonl") yield csvLine(columns, format);
  for await (const record of records) {
    if (format === "jsonl") yield `${escapedJson(JSON.stringify(record))}\n`;
    else {
      const members = new Map(Object.entries(record));
      const cells = columns.map((column) => members.get(column));
      yield csvLine(cells, format);
    }
  }
}

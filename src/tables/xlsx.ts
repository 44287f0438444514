import { buffer } from "node:stream/consumers";
import readWorkbook from "read-excel-file/node";
import { FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import { quote, suggest } from "../core/suggest.js";
import { matchesOf } from "./columns.js";
import { findHeader, type GridLine, gridTable, holdsExpected, SAMPLE_LINES } from "./grid.js";
import type { Table, TableOptions } from "./table.js";

/** A number as Excel shows it: to 15 digits, which hides the noise of binary fractions. Whole numbers stay whole. */
const shownNumber = (stored: string): string =>
  /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));

function textOf(cell: unknown): string {
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  if (!(cell instanceof Date)) return String(cell ?? "");
  // A workbook's dates have no time zone, and a time of day is stored as a date in 1899.
  const stamp = new Date(Math.round(cell.getTime() / 1000) * 1000).toJSON() ?? "";
  return stamp.replace(/^1899-12-3\dT|(T00:00:00)?\.000Z$/g, "").replace("T", " ");
}

/** Reads one sheet of a workbook, whole, with every cell as text. */
export async function xlsxTable(name: string, bytes: AsyncIterable<Buffer>, options: TableOptions): Promise<Table> {
  const { sheet, expected = [] } = options;
  const workbook = await readWorkbook(await buffer(bytes), { trim: false, parseNumber: shownNumber }).catch((error) => {
    throw new FileError(`${name} is not an xlsx workbook: ${messageOf(error)}\nSave it again as .xlsx or as CSV.`);
  });
  const names = workbook.map((each) => each.sheet);
  const wanted = sheet === undefined ? workbook : workbook.filter((_, at) => matchesOf(names, sheet).includes(at));
  if (sheet !== undefined && wanted.length === 0) {
    throw new InvalidRequestError(`${name} has no sheet ${quote(sheet)}\n${suggest(sheet, names)}`);
  }
  const grids = wanted.map(({ sheet, data }) => {
    const lines = data.map((cells, at): GridLine => ({ line: at + 1, cells: cells.map(textOf) }));
    const sample = lines.slice(0, SAMPLE_LINES);
    return { sheet, sample, lines: [lines], separator: ",", header: findHeader(sample, expected) };
  });
  const fitting = grids.filter(({ header }) => header && holdsExpected(header.cells, expected));
  if (fitting.length > 1) {
    const sheets = fitting.map((grid) => quote(grid.sheet)).join(", ");
    throw new InvalidRequestError(`${name} has such a table on several sheets: ${sheets}\nName one with --sheet.`);
  }
  const grid = fitting[0] ?? grids.find(({ header }) => header) ?? { sample: [], lines: [], separator: "," };
  return gridTable(name, grid, expected);
}

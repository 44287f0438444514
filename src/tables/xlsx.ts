import { buffer } from "node:stream/consumers";
import { readXlsx, streamXlsxRows } from "hucre/xlsx";
import { FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import { quote, suggest } from "../core/suggest.js";
import { isBlank } from "./columns.js";
import { gridTable } from "./grid.js";
import { findHeader, holdsExpected, SAMPLE_LINES } from "./grid-header.js";
import type { GridLine } from "./grid-line.js";
import { matchesOf } from "./names.js";
import type { Table, TableOptions } from "./table.js";

function textOf(cell: unknown): string {
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  // Excel shows 15 digits, which hides the noise of binary fractions.
  if (typeof cell === "number") return String(Number.isInteger(cell) ? cell : Number(cell.toPrecision(15)));
  if (!(cell instanceof Date)) return String(cell ?? "");
  // A workbook's dates have no time zone, and a time of day is stored as a date in 1899.
  const stamp = new Date(Math.round(cell.getTime() / 1000) * 1000).toJSON() ?? "";
  return stamp.replace(/^1899-12-3\dT|(T00:00:00)?\.000Z$/g, "").replace("T", " ");
}

const isRounded = (cell: unknown): boolean => Number.isInteger(cell) && !Number.isSafeInteger(cell);

async function sheetNames(workbook: Buffer): Promise<string[]> {
  const names: string[] = [];
  await readXlsx(workbook, { sheets: ({ name }) => names.push(name) < 0 });
  return names;
}

/** A sheet's lines. Empty columns are left out and a run of empty rows is one, so that a far cell costs nothing. */
async function linesOf(workbook: Uint8Array, sheet: string, mayBeRounded = true): Promise<GridLine[]> {
  const rows: { line: number; cells: Map<number, string> }[] = [];
  const used = new Set<number>();
  try {
    for await (const { index, values } of streamXlsxRows(workbook, { sheet })) {
      if (mayBeRounded && values.some(isRounded)) {
        const { withLongNumbersAsText } = await import("./xlsx-numbers.js");
        return linesOf(withLongNumbersAsText(workbook), sheet, false);
      }
      const cells = new Map<number, string>();
      for (const [at, value] of values.entries()) {
        if (value !== null) cells.set(at, textOf(value));
        if (!isBlank(value)) used.add(at);
      }
      if (index > (rows.at(-1)?.line ?? 0)) rows.push({ line: index, cells: new Map() });
      rows.push({ line: index + 1, cells });
    }
  } catch (error) {
    // A chart on a sheet of its own has no cells.
    if (!messageOf(error).includes("missing worksheet file")) throw error;
  }
  const columns = [...used].sort((a, b) => a - b);
  return rows.map(({ line, cells }) => ({ line, cells: columns.map((at) => cells.get(at) ?? "") }));
}

/** Reads one sheet of a workbook, whole, with every cell as text. */
export async function xlsxTable(name: string, bytes: AsyncIterable<Buffer>, options: TableOptions): Promise<Table> {
  const { sheet, expected = [] } = options;
  const refuse = (error: unknown): never => {
    throw new FileError(`${name} is not an xlsx workbook: ${messageOf(error)}\nSave it again as .xlsx or as CSV.`);
  };
  const workbook = await buffer(bytes);
  const names = await sheetNames(workbook).catch(refuse);
  const wanted = sheet === undefined ? names : names.filter((_, at) => matchesOf(names, sheet).includes(at));
  if (sheet !== undefined && wanted.length === 0) {
    throw new InvalidRequestError(`${name} has no sheet ${quote(sheet)}\n${suggest(sheet, names)}`);
  }
  const grids = [];
  for (const sheet of wanted) {
    const lines = await linesOf(workbook, sheet).catch(refuse);
    const sample = lines.slice(0, SAMPLE_LINES);
    grids.push({ sheet, sample, lines: [lines], separator: ",", header: findHeader(sample, expected) });
  }
  const fitting = grids.filter(({ header }) => header && holdsExpected(header.cells, expected));
  if (fitting.length > 1) {
    const sheets = fitting.map((grid) => quote(grid.sheet)).join(", ");
    throw new InvalidRequestError(`${name} has such a table on several sheets: ${sheets}\nName one with --sheet.`);
  }
  const grid = fitting[0] ?? grids.find(({ header }) => header) ?? { sample: [], lines: [], separator: "," };
  return gridTable(name, grid, options);
}

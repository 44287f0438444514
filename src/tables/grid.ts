// What CSV and xlsx share: lines of text cells, among which are a header, rows and notes.
import { FileError } from "../core/errors.js";
import { counted } from "../text/wording.js";
import { isBlank } from "./columns.js";
import { Footer } from "./grid-footer.js";
import { columnNames, findHeader, holdsExpected, lowerHeaderLines } from "./grid-header.js";
import { bare, extent, filledCells, type GridLine, isSameLine } from "./grid-line.js";
import type { Row, Table, TableOptions } from "./table.js";
import { unguarded } from "./write-rows.js";

const AS_ROWS = "If they are rows, add --footer-rows 0.";

function rowOf(source: GridLine, columns: readonly string[], separator: string, textOf: (cell: string) => string): Row {
  const [line, cells] = [source.line, [...source.cells]];
  let problem: string | undefined;
  const width = columns.length;
  if (cells.length > width && extent(source) > width) {
    // With one column, a separator can only be part of the text.
    if (width > 1)
      problem = `has ${extent(source)} cells, but the header has ${width}\nPut quotes round a cell that holds ${JSON.stringify(separator)}, or name the other columns.`;
    // Which cell was split is unknown, but nothing may be lost.
    cells[width - 1] = cells.slice(width - 1).join(separator);
  }
  while (cells.length < width) cells.push("");
  cells.length = width;
  return { line, columns, cells: cells.map(textOf), problem };
}

interface Grid {
  sample: readonly GridLine[];
  /** Every line, the sample's included. */
  lines: AsyncIterable<GridLine[]> | Iterable<GridLine[]>;
  separator: string;
}

export function gridTable(name: string, { sample, lines, separator }: Grid, options: TableOptions): Table {
  const { expected = [], headerRows, footerRows } = options;
  const header = findHeader(sample, expected);
  if (!header) throw new FileError(`${name} is empty\nGive a table with a header and rows.`);
  const headers = [header, ...lowerHeaderLines(name, sample, header, headerRows)];
  const headerEnd = Math.max(...headers.map(({ line }) => line));
  // Where the header has a space after each separator, that space is no part of a text.
  const isSpaced = header.cells.length > 1 && header.cells.slice(1).every((cell) => cell.startsWith(" "));
  const textOf = (cell: string): string => unguarded(isSpaced ? cell.replace(/^ /, "") : cell);
  const headings = headers.map(({ cells }) => cells.map(textOf));
  const columns = columnNames(headings);
  const holdsText = (at: number): boolean => headings.some((names) => holdsExpected([names[at] ?? ""], expected));
  const footer = new Footer(name, columns, [...columns.keys()].filter(holdsText), footerRows);
  const notes: string[] = [];
  const note = (count: number, where: string): void => {
    if (count > 0) notes.push(`left out ${counted(count, "line")} ${where}`);
  };
  note(sample.filter((line) => line.line < header.line && extent(line) > 0).length, `above the header of ${name}`);
  note(headers.length - 1, `of ${name} as more of its header\nIf they are rows, add --header-rows 1.`);

  const names = new Set(columns.map(bare));
  /** Whether a line is the header again, as where pages or files were joined. A lone word may as well be a row. */
  function isRepeat(line: GridLine): boolean {
    if (columns.length === 1) return false;
    if (headers.some((other) => isSameLine(line, other))) return true;
    if (!line.cells.every((cell) => isBlank(cell) || names.has(bare(cell)))) return false;
    if (new Set(filledCells(line)).size < Math.max(2, names.size - 1)) return false;
    throw new FileError(
      `${name} line ${line.line} is a second header, with other columns than the first\nSave each table as a file of its own.`,
    );
  }

  const toRow = (line: GridLine): Row => rowOf(line, columns, separator, textOf);
  async function* rows(): AsyncGenerator<Row> {
    let repeats = 0;
    try {
      for await (const some of lines) {
        for (const line of some) {
          if (line.line <= headerEnd) continue;
          if (extent(line) > 0 && isRepeat(line)) repeats++;
          else for (const row of footer.rowsUpTo(line)) yield toRow(row);
        }
      }
    } catch (error) {
      // A reader that needs only the rows above the fault never meets it.
      yield* footer.release().map(toRow);
      throw error;
    }
    yield* footer.lastRows().map(toRow);
    note(repeats, `of ${name} where its header comes again`);
    const subtotals = footer.subtotals?.found;
    if (subtotals)
      note(subtotals.count, `of ${name} as subtotals or groups' headings, from line ${subtotals.from}\n${AS_ROWS}`);
    const { count, from } = footer.notes();
    note(count, `of notes under the rows of ${name}, from line ${from}\n${AS_ROWS}`);
  }
  const first = sample.filter((line) => line.line > headerEnd && extent(line) > 0).map(toRow);
  return { name, isJson: false, columns, lowerHeaders: headings.slice(1), sample: first, notes, rows: rows() };
}

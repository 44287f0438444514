// What CSV and xlsx share: lines of text cells, one of which is the header.
import { FileError } from "../core/errors.js";
import { isBlank, looseName } from "./columns.js";
import type { Row, Table } from "./table.js";
import { unguarded } from "./write-rows.js";

export interface GridLine {
  line: number;
  cells: string[];
}

/** How many lines are looked at to find the separator and the header. */
export const SAMPLE_LINES = 100;
const MOST_TITLE_LINES = 30;

const filled = ({ cells }: GridLine): number => cells.filter((cell) => !isBlank(cell)).length;

/** The number of cells, but for empty ones at the end. */
export const extent = ({ cells }: GridLine): number => cells.findLastIndex((cell) => !isBlank(cell)) + 1;

export function holdsExpected(cells: readonly string[], expected: readonly string[]): boolean {
  const names = expected.map(looseName);
  return cells.some((cell) => cell.length < 1000 && names.includes(looseName(cell)));
}

/** Whether a line that spells an expected name is a row all the same: it holds a number, or the name comes again below. */
function isData(line: GridLine, sample: readonly GridLine[], expected: readonly string[]): boolean {
  const recurs = (cell: string, at: number): boolean =>
    holdsExpected([cell], expected) && sample.some((other) => other.line > line.line && other.cells[at] === cell);
  return line.cells.some((cell, at) => /^\s*-?\d[\d.,]*$/.test(cell) || recurs(cell, at));
}

/** The header among a grid's first lines. A title above it is narrower, or is set off by an empty line. */
export function findHeader(sample: readonly GridLine[], expected: readonly string[]): GridLine | undefined {
  const top = sample.slice(0, MOST_TITLE_LINES);
  const named = top.find((line, at) => {
    if (!holdsExpected(line.cells, expected)) return false;
    const isRow = isData(line, sample, expected);
    // By extent, since pandas leaves the name of its index empty.
    const isTitle = (other: GridLine): boolean =>
      extent(other) < extent(line) || (!isRow && filled(other) === 1 && filled(line) > 2);
    const above = top.slice(0, at);
    const setOff = isRow ? -1 : above.findLastIndex((other) => filled(other) === 0);
    return above.slice(setOff + 1).every(isTitle);
  });
  const extents = sample.map(extent).filter((width) => width > 0);
  const usual = extents.sort((a, b) => a - b)[Math.floor(extents.length / 2)] ?? 1;
  const header = named ?? top.find((line) => extent(line) >= usual) ?? sample.find((line) => extent(line) > 0);
  // A header may lack its last name. The first row is then wider, and must not take its place.
  const above = header && sample[sample.indexOf(header) - 1];
  const isShort = above && filled(above) > 1 && extent(above) === extent(header) - 1;
  return isShort && isData(header, sample, expected) ? above : header;
}

function rowOf(source: GridLine, columns: readonly string[], separator: string, textOf: (cell: string) => string): Row {
  const { line, cells } = source;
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

export function gridTable(name: string, { sample, lines, separator }: Grid, expected: readonly string[]): Table {
  const header = findHeader(sample, expected);
  if (!header) throw new FileError(`${name} is empty\nGive a table with a header and rows.`);
  // Where the header has a space after each separator, that space is no part of a text.
  const isSpaced = header.cells.length > 1 && header.cells.slice(1).every((cell) => cell.startsWith(" "));
  const textOf = (cell: string): string => unguarded(isSpaced ? cell.replace(/^ /, "") : cell);
  const columns = header.cells.map(textOf);
  const headerLine = header.line;
  async function* rows(): AsyncGenerator<Row> {
    for await (const some of lines) {
      for (const line of some)
        if (line.line > headerLine && extent(line) > 0) yield rowOf(line, columns, separator, textOf);
    }
  }
  const titleLines = sample.filter((line) => line.line < headerLine && extent(line) > 0).length;
  return { name, isJson: false, columns, titleLines, rows: rows() };
}

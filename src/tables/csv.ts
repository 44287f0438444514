import Papa from "papaparse";
import { FileError } from "../core/errors.js";
import { gridTable } from "./grid.js";
import { findHeader, holdsExpected, SAMPLE_LINES } from "./grid-header.js";
import { extent, type GridLine } from "./grid-line.js";
import { MOST_ROW_CHARACTERS, type Table, type TableOptions } from "./table.js";

interface Dialect {
  delimiter: string;
  newline: "\n" | "\r";
}

/** The lines of a piece of text, and where the next piece must start. */
interface Parsed {
  lines: GridLine[];
  used: number;
  nextLine: number;
  /**
   * Set when parsing stopped at quotes that are not CSV's: a `stray` one was taken as text, and an `open` one, on
   * `nextLine`, leaves the rows after it impossible to tell apart.
   */
  quote?: "stray" | "open";
}

const PIECE_CHARACTERS = 16_384;

function count(text: string, character: string): number {
  let found = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) found++;
  return found;
}

/** TSV is often written without quoting, so two stray quotes can look like one cell round many whole rows. */
function swallowsRows(written: string, width: number, { delimiter, newline }: Dialect): boolean {
  if (delimiter !== "\t" || width < 2 || count(written, delimiter) < width || written.includes('"\t"')) return false;
  const lines = written.split(newline).filter((line) => line.includes(delimiter));
  return lines.length > 1 && lines.every((line) => count(line, delimiter) === width - 1);
}

/** Parses whole lines, up to the first whose quotes are not CSV's. */
function parse(text: string, dialect: Dialect, firstLine: number, isLast: boolean): Parsed {
  const { delimiter, newline } = dialect;
  const parsed: Parsed = { lines: [], used: 0, nextLine: firstLine };
  const take = (cells: string[], written: string): void => {
    const last = cells.at(-1);
    // Lines are split at LF alone, so that LF and CRLF may be mixed.
    if (last?.endsWith("\r") && written.endsWith(`${last}\n`)) cells[cells.length - 1] = last.slice(0, -1);
    parsed.lines.push({ line: parsed.nextLine, cells });
    parsed.nextLine += count(written, newline);
    parsed.used += written.length;
  };
  let isMisquoted = false;
  const parser = new Papa.Parser({
    ...dialect,
    step({ data: [cells = []], errors, meta }: Papa.ParseStepResult<string[][]>) {
      const written = text.slice(parsed.used, meta.cursor);
      isMisquoted = errors.length > 0 || swallowsRows(written, cells.length, dialect);
      if (isMisquoted) parser.abort();
      else take(cells, written);
    },
  });
  const { errors } = parser.parse(text, 0, !isLast);
  if (!isMisquoted && errors.length === 0) return parsed;
  // Text such as `"Broken" again` was written without quoting: its quotes are just text.
  const line = text.slice(parsed.used, text.indexOf(newline, parsed.used) + 1 || text.length);
  parsed.quote = delimiter === "\t" || count(line, '"') % 2 === 0 ? "stray" : "open";
  if (parsed.quote === "stray") take(line.replace(newline, "").split(delimiter), line);
  return parsed;
}

async function* linesOf(chunks: AsyncIterable<string>, name: string, dialect: Dialect): AsyncGenerator<GridLine[]> {
  let text = "";
  let line = 1;
  // The least to parse next. It doubles over a long row, and shrinks at a stray quote, after which the parser's work
  // is thrown away; both keep the time linear.
  let least = PIECE_CHARACTERS;
  function* drain(isLast: boolean): Generator<GridLine[]> {
    while (text !== "") {
      const end = text.indexOf(dialect.newline, least) + 1 || (isLast ? text.length : 0);
      if (end === 0) return;
      const { lines, used, nextLine, quote } = parse(text.slice(0, end), dialect, line, isLast && end === text.length);
      [text, line] = [text.slice(used), nextLine];
      least = quote ? 0 : used === 0 ? 2 * end : Math.min(2 * end, PIECE_CHARACTERS);
      yield lines;
      if (quote === "open") {
        throw new FileError(
          `${name} line ${line} has a quote that is not closed where its cell ends\nClose it, and write each quote inside a cell twice ("").`,
        );
      }
    }
  }
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > least && chunk.includes(dialect.newline)) yield* drain(false);
    if (text.length > MOST_ROW_CHARACTERS) {
      throw new FileError(
        `${name} line ${line} starts a row of over ${MOST_ROW_CHARACTERS / 2 ** 20} MiB\nLook there for a quote that is not closed.`,
      );
    }
  }
  yield* drain(true);
}

function sampleOf(start: string, dialect: Dialect): GridLine[] {
  const sample: GridLine[] = [];
  // Room for cells of several lines, without parsing far more than the sample needs.
  const top = start.split(dialect.newline, 3 * SAMPLE_LINES).join(dialect.newline);
  for (let text = top, line = 1; text !== "" && sample.length < SAMPLE_LINES; ) {
    const { lines, used, nextLine } = parse(text, dialect, line, true);
    if (used === 0) break;
    sample.push(...lines.slice(0, SAMPLE_LINES));
    [text, line] = [text.slice(used), nextLine];
  }
  return sample;
}

/** Higher for a separator that gives a header with an expected name, of several cells, above lines as wide as it. */
function fitOf(sample: readonly GridLine[], { delimiter }: Dialect, expected: readonly string[]): number {
  const header = findHeader(sample, expected);
  if (!header) return 0;
  // The last line of a long sample may have been cut.
  const below = sample.filter((line) => line.line > header.line && extent(line) > 0).slice(0, SAMPLE_LINES / 2);
  const even = below.filter(({ cells }) => cells.length === header.cells.length).length;
  const evenness = below.length > 0 ? even / below.length : 1;
  const isSplit = header.cells.length > 1;
  // A quoted cell that has no space before it would be split where it holds one after a comma.
  const isCut = ({ cells }: GridLine): boolean => cells.some((cell) => cell.includes(`${delimiter.trim()}"`));
  if (delimiter.endsWith(" ") && (evenness < 1 || !isSplit || below.some(isCut))) return 0;
  return 4 * Number(holdsExpected(header.cells, expected)) + 0.6 * Number(isSplit) + evenness;
}

/** Reads text whose cells are separated by commas, semicolons, tabs or bars. `start` is the beginning of `chunks`. */
export function csvTable(
  name: string,
  { start, chunks }: { start: string; chunks: AsyncIterable<string> },
  options: TableOptions,
): Table {
  const { format, expected = [] } = options;
  const unquoted = start.replace(/"[^"]*("|$)/g, "");
  const newline: Dialect["newline"] = unquoted.includes("\r") && !unquoted.includes("\n") ? "\r" : "\n";
  const { dialect, sample } = [...(format === "tsv" ? ["\t"] : []), ", ", ",", "; ", ";", "\t", "|"]
    .map((delimiter) => {
      const dialect = { delimiter, newline };
      const sample = sampleOf(start, dialect);
      return { dialect, sample, fit: fitOf(sample, dialect, expected) };
    })
    .reduce((best, other) => (other.fit > best.fit ? other : best));
  return gridTable(name, { sample, lines: linesOf(chunks, name, dialect), separator: dialect.delimiter }, options);
}

import Papa from "papaparse";
import { FileError } from "../core/errors.js";
import { extent, findHeader, type GridLine, gridTable, holdsExpected, SAMPLE_LINES } from "./grid.js";
import { MOST_ROW_CHARACTERS, type Table } from "./table.js";

interface Dialect {
  delimiter: string;
  newline: "\n" | "\r";
}

/** The lines of a piece of text, and where the next piece must start. */
interface Parsed {
  lines: GridLine[];
  used: number;
  nextLine: number;
  /** Set when `nextLine` opens a quote that nothing closes, so that the rows after it cannot be told apart. */
  openQuote?: boolean;
}

function count(text: string, character: string): number {
  let found = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) found++;
  return found;
}

/** Parses whole lines, up to the first whose quotes are not CSV's. */
function parse(text: string, dialect: Dialect, firstLine: number, isLast: boolean): Parsed {
  const parsed: Parsed = { lines: [], used: 0, nextLine: firstLine };
  const take = (cells: string[], end: number): void => {
    // Lines are split at LF alone, so that LF and CRLF may be mixed.
    if (cells.at(-1)?.endsWith("\r")) cells.push(cells.pop()?.slice(0, -1) ?? "");
    parsed.lines.push({ line: parsed.nextLine, cells });
    parsed.nextLine += count(text.slice(parsed.used, end), dialect.newline);
    parsed.used = end;
  };
  const parser = new Papa.Parser({
    ...dialect,
    step({ data, errors, meta }: Papa.ParseStepResult<string[][]>) {
      if (errors.length === 0) return take(data[0] ?? [], meta.cursor);
      parser.abort();
      // Text such as `"Broken" again` was written without quoting, as is usual in TSV: its quotes are just text.
      const end = text.indexOf(dialect.newline, parsed.used) + 1 || text.length;
      const line = text.slice(parsed.used, end);
      parsed.openQuote = dialect.delimiter !== "\t" && count(line, '"') % 2 === 1;
      if (!parsed.openQuote) take(line.replace(dialect.newline, "").split(dialect.delimiter), end);
    },
  });
  parser.parse(text, 0, !isLast);
  return parsed;
}

async function* linesOf(chunks: AsyncIterable<string>, name: string, dialect: Dialect): AsyncGenerator<GridLine[]> {
  let text = "";
  let line = 1;
  function* drain(isLast: boolean): Generator<GridLine[]> {
    for (let used = 1; used > 0 && text !== ""; ) {
      const parsed = parse(text, dialect, line, isLast);
      ({ used, nextLine: line } = parsed);
      text = text.slice(used);
      yield parsed.lines;
      if (parsed.openQuote) {
        throw new FileError(
          `${name} line ${line} has a quote that is not closed where its cell ends\nClose it, and write each quote inside a cell twice ("").`,
        );
      }
    }
  }
  let unfinished = 0;
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > MOST_ROW_CHARACTERS) {
      throw new FileError(
        `${name} line ${line} starts a row of over ${MOST_ROW_CHARACTERS / 2 ** 20} MiB\nLook there for a quote that is not closed.`,
      );
    }
    // A long row is parsed again only once it has doubled, which keeps the time linear.
    if (text.length < 2 * unfinished) continue;
    yield* drain(false);
    unfinished = text.length;
  }
  yield* drain(true);
}

function sampleOf(start: string, dialect: Dialect): GridLine[] {
  const sample: GridLine[] = [];
  for (let text = start, line = 1; text !== "" && sample.length < SAMPLE_LINES; ) {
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
  if (delimiter.endsWith(" ") && (evenness < 1 || !isSplit)) return 0;
  return 4 * Number(holdsExpected(header, expected)) + 0.6 * Number(isSplit) + evenness;
}

/** Reads text whose cells are separated by commas, semicolons, tabs or bars. `start` is the beginning of `chunks`. */
export function csvTable(
  name: string,
  { start, chunks }: { start: string; chunks: AsyncIterable<string> },
  { tabsFirst, expected }: { tabsFirst: boolean; expected: readonly string[] },
): Table {
  const unquoted = start.replace(/"[^"]*("|$)/g, "");
  const newline: Dialect["newline"] = unquoted.includes("\r") && !unquoted.includes("\n") ? "\r" : "\n";
  const { dialect, sample } = [...(tabsFirst ? ["\t"] : []), ", ", ",", "; ", ";", "\t", "|"]
    .map((delimiter) => {
      const dialect = { delimiter, newline };
      const sample = sampleOf(start, dialect);
      return { dialect, sample, fit: fitOf(sample, dialect, expected) };
    })
    .reduce((best, other) => (other.fit > best.fit ? other : best));
  return gridTable(name, { sample, lines: linesOf(chunks, name, dialect), separator: dialect.delimiter }, expected);
}

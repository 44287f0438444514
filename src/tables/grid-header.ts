// Which of a grid's first lines are its header.
import { InvalidRequestError } from "../core/errors.js";
import { quote } from "../core/suggest.js";
import { isBlank } from "./columns.js";
import { extent, filledCells, type GridLine, isFigure, isSameLine } from "./grid-line.js";
import { looseName } from "./names.js";

/** How many lines are looked at to find the separator and the header. */
export const SAMPLE_LINES = 100;
const MOST_TITLE_LINES = 30;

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
      extent(other) < extent(line) || (!isRow && filledCells(other).length === 1 && filledCells(line).length > 2);
    const above = top.slice(0, at);
    const setOff = isRow ? -1 : above.findLastIndex((other) => filledCells(other).length === 0);
    return above.slice(setOff + 1).every(isTitle);
  });
  const extents = sample.map(extent).filter((width) => width > 0);
  const usual = extents.sort((a, b) => a - b)[Math.floor(extents.length / 2)] ?? 1;
  const header = named ?? top.find((line) => extent(line) >= usual) ?? sample.find((line) => extent(line) > 0);
  // A header may lack its last name. The first row is then wider, and must not take its place.
  const above = header && sample[sample.indexOf(header) - 1];
  const isShort = above && filledCells(above).length > 1 && extent(above) === extent(header) - 1;
  return isShort && isData(header, sample, expected) ? above : header;
}

const MOST_LOWER_LINES = 3;
/** A cell of the last row of Qualtrics' header. */
const IMPORT_ID = /^\s*\{\s*["']ImportId["']\s*:/;
const RULE = /^[-=+:\s]{3,}$/;
const NO_VALUE = /^\s*(#?n\/?a|nan|null|none|unknown|tbd)\s*$/i;
/** The name of a column that every row fills, with something that has a digit. */
export const KEY = /(^|[\s_])(id|key|number|date|time(stamp)?)$|^respon\w*id$|^(start|end)date$/i;
/** So many values of one kind in a column show that another kind does not belong in it. */
const VALUES_THAT_TELL = 5;

/** A cell of a line under the header, with its column's name and the filled cells below it. */
interface Doubted {
  cell: string;
  name: string;
  values: readonly string[];
}

const hasFigures = ({ values }: Doubted): boolean => values.length > 0 && values.every(isFigure);
const hasKeys = ({ name, values }: Doubted): boolean =>
  KEY.test(name) && values.length > 0 && values.every((value) => /\d/.test(value));
const isEcho = ({ cell, name, values }: Doubted): boolean =>
  cell !== "" && looseName(cell) === looseName(name) && !isFigure(cell) && !values.includes(cell);

/** How much a cell speaks for a header: 2 is enough to doubt that its line is a row. */
function weightOf(doubted: Doubted, lacksKey: boolean): number {
  const { cell, name, values } = doubted;
  // Under a name that needs no second one.
  if (cell === "") return lacksKey && (hasFigures(doubted) || hasKeys(doubted)) ? (/respon/i.test(name) ? 2 : 1) : 0;
  if (isFigure(cell) || NO_VALUE.test(cell) || values.includes(cell)) return 0;
  // Under a heading that spans columns.
  if (name === "" && lacksKey) return 2;
  if (hasKeys(doubted) && /^\p{Lu}\p{Ll}+\b|\s/u.test(cell)) return 2;
  if (hasFigures(doubted)) return values.length >= VALUES_THAT_TELL && cell.includes(" ") ? 2 : 1;
  return Number(isEcho(doubted) || (/^(Q|QID|V)\d/i.test(name) && cell.endsWith("?")));
}

const wordCount = (text: string): number => text.split(/\s+/, 5).length;

/** Whether words stand out from the words below them, as a name does from categories, addresses or sentences. */
function standsOut({ cell, name, values }: Doubted): boolean {
  if (cell === "" || values.length < VALUES_THAT_TELL || NO_VALUE.test(cell) || isFigure(cell)) return false;
  const traits: ((text: string) => boolean)[] = [
    (text) => values.indexOf(text) !== values.lastIndexOf(text),
    (text) => /\w@\w|:\/\//.test(text),
    (text) => !text.endsWith("?"),
    (text) => !text.toLowerCase().split(/\s/, 10).includes(name.toLowerCase()),
  ];
  const isName = wordCount(cell) < 3 && values.every((value) => wordCount(value) > 3);
  return isName || traits.some((has) => !has(cell) && values.every(has));
}

/** How much a line under the header is like more of it: `sure` beyond doubt, `likely` enough to ask. */
function headerLikeness(line: GridLine, header: GridLine, below: readonly GridLine[]): "sure" | "likely" | undefined {
  const filled = filledCells(line).map((cell) => cell.trim());
  // SurveyMonkey puts the kind of each answer under its question.
  if (filled.includes("Open-Ended Response")) return "sure";
  // As under the header of a Markdown table, or of a database's printout.
  if (filled.length > 1 && filled.length === filledCells(header).length && filled.every((cell) => RULE.test(cell)))
    return "sure";
  const cells = Array.from({ length: Math.max(extent(header), extent(line)) }, (_, at) => ({
    cell: line.cells[at]?.trim() ?? "",
    name: header.cells[at]?.trim() ?? "",
    values: below.map((other) => other.cells[at] ?? "").filter((value) => !isBlank(value)),
  }));
  if (cells.some((it) => (hasFigures(it) && isFigure(it.cell)) || (hasKeys(it) && /\d/.test(it.cell))))
    return undefined;
  const lacksKey = cells[0]?.cell === "" && cells[0].values.length === below.length;
  if (cells.filter(isEcho).length > 1 || (lacksKey && filled.includes("Response"))) return "sure";
  const weight = cells.reduce((sum, it) => sum + weightOf(it, lacksKey), 0);
  // pandas gives the name of its index a line of its own.
  const namesIndex = isBlank(header.cells[0]) && extent(line) === 1 && weight > 0;
  // A row tends to share a category with others.
  const isApart = !cells.some(({ cell, values }) => values.includes(cell)) && cells.filter(standsOut).length > 1;
  return weight > 1 || namesIndex || isApart ? "likely" : undefined;
}

/** The lines under the header that are part of it, as in a survey's export. `count` is all its lines, if the user says. */
export function lowerHeaderLines(
  name: string,
  sample: readonly GridLine[],
  header: GridLine,
  count?: number,
): GridLine[] {
  const under = sample.filter((line) => line.line > header.line && extent(line) > 0);
  if (count !== undefined) return under.slice(0, count - 1);
  // Where pages were joined, the first alone tells.
  const pageEnd = under.findIndex((line) => isSameLine(line, header));
  const page = pageEnd < 0 ? under : under.slice(0, pageEnd);
  const top = page.slice(0, MOST_LOWER_LINES);
  const isSure = top.map((line, at) => headerLikeness(line, header, page.slice(at + 1)) === "sure");
  let sure = top.findLastIndex(({ cells }) => cells.some((cell) => IMPORT_ID.test(cell))) + 1;
  while (isSure[sure]) sure++;
  // The most lines that are all like a header, when they are held against the lines after them.
  const areLikely = (end: number): boolean =>
    top.slice(sure, end).every((line) => headerLikeness(line, header, page.slice(end)));
  const likely = top.findLastIndex((_, at) => areLikely(at + 1)) + 1;
  const doubtful = under[sure];
  if (likely <= sure || !doubtful) return under.slice(0, sure);
  throw new InvalidRequestError(
    `${name} line ${doubtful.line} may be a row, or more of the header: it starts with ${quote(filledCells(doubtful)[0] ?? "")}\nAdd --header-rows ${likely + 1} if it is part of the header, or --header-rows ${sure + 1} if it is a row.`,
  );
}

/** A name for each column: the first that its header rows give, with the next where that alone would be repeated. */
export function columnNames(headings: readonly (readonly string[])[]): string[] {
  const [top = []] = headings;
  if (headings.length === 1) return [...top];
  return Array.from({ length: Math.max(...headings.map(({ length }) => length)) }, (_, at) => {
    const names = headings.map((names) => names[at] ?? "").filter((name) => !isBlank(name));
    const isRepeated = !isBlank(top[at]) && top.filter((name) => name === top[at]).length > 1;
    return names.slice(0, isRepeated ? 2 : 1).join(" ");
  });
}

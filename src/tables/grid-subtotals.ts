import { isBlank } from "./columns.js";
import { KEY } from "./grid-header.js";
import { filledCells, type GridLine, isFigure } from "./grid-line.js";

export const TOTAL =
  /^((grand |sub-?|sous-)?tota(ls?|le|al)|total (général|general)|(zwischen|gesamt)?summe|gesamt(ergebnis)?):?$/i;
/** What else a report works out. Alone, such a word may as well be somebody's answer. */
const MEASURE = /^(sum|count|average|avg):?$/i;
/** As Excel names a group's total. */
const TOTAL_OF = /\S (total|count|average)$/i;
/** As Salesforce heads a group. */
const GROUP = /\S \([\d,.]+ (records?|rows?)\)$/i;
const ROWS_THAT_TELL = { least: 2, most: 1000 };

export const namesFigure = (cell: string): boolean => TOTAL.test(cell) || MEASURE.test(cell);

const shapeOf = ({ cells }: GridLine): string => cells.flatMap((cell, at) => (isBlank(cell) ? [] : at)).join();

/** Tells a grouped report's subtotals and headings from its rows, by the rows above them. */
export class Subtotals {
  /** How many there were, and the line of the first. */
  readonly found: { count: number; from?: number } = { count: 0 };
  readonly #columns: readonly string[];
  readonly #texts: readonly number[];
  /** Which cells the rows fill. */
  readonly #shapes = new Set<string>();
  /** The columns in which every row has a digit, as ids and dates do. */
  #keys: number[];
  #rows = 0;

  constructor(columns: readonly string[], texts: readonly number[]) {
    [this.#columns, this.#texts] = [columns, texts];
    this.#keys = [...columns.keys()].filter((at) => !texts.includes(at));
  }

  /** Takes the next line. */
  isRow(line: GridLine): boolean {
    if (this.#columns.length > 1 && this.#isSubtotal(line)) {
      this.found.count++;
      this.found.from ??= line.line;
      return false;
    }
    if (this.#rows++ < ROWS_THAT_TELL.most) this.#shapes.add(shapeOf(line));
    this.#keys = this.#keys.filter((at) => /\d/.test(line.cells[at] ?? ""));
    return true;
  }

  /** Whether a line is one word with figures, and lacks the id that every row has: a total, in whatever language. */
  mayBeTotal(line: GridLine): boolean {
    const lacksKey = this.#keys.some((at) => isBlank(line.cells[at]) && KEY.test(this.#columns[at] ?? ""));
    if (!lacksKey || this.#rows < ROWS_THAT_TELL.least) return false;
    const [first = "", ...rest] = filledCells(line);
    return /^\p{L}+:?$/u.test(first) && rest.length > 0 && rest.every(isFigure);
  }

  #isSubtotal(line: GridLine): boolean {
    const cells = line.cells.map((cell) => cell.trim());
    const at = cells.findIndex((cell) => cell !== "");
    const [first = "", ...rest] = cells.filter((cell) => cell !== "");
    if (rest.length === 0 && GROUP.test(first)) return !this.#texts.includes(at) || !this.#shapes.has(shapeOf(line));
    if (!rest.every((cell) => isFigure(cell) || namesFigure(cell))) return false;
    if (TOTAL.test(first) && rest.some(namesFigure) && rest.some(isFigure)) return true;
    if (this.#texts.some((text) => text !== at && namesFigure(cells[text] ?? ""))) return false;
    if (this.#rows >= ROWS_THAT_TELL.least && this.#keys.includes(at) && !/\d/.test(first) && /\p{L}/u.test(first))
      return !this.#shapes.has(shapeOf(line)) || namesFigure(first);
    if (rest.length === 0 || this.#rows === 0 || this.#shapes.has(shapeOf(line))) return false;
    return this.#texts.includes(at) ? TOTAL.test(first) : namesFigure(first) || TOTAL_OF.test(first);
  }
}

import { InvalidRequestError } from "../core/errors.js";
import { quote } from "../core/suggest.js";
import { counted } from "../text/wording.js";
import { isBlank } from "./columns.js";
import { filledCells, type GridLine, isFigure } from "./grid-line.js";
import { namesFigure, Subtotals, TOTAL } from "./grid-subtotals.js";

const MOST_NOTES = 30;

/** The first cell of a note in two cells, such as `Exported by,NAME`. */
const CAPTION = /^((report )?(generated|exported|printed|downloaded)( by| on| at)?:?|(source|notes?|filters?):)$/i;
/** A line of dashes, or the end of a Markdown block. */
const RULE = /^[-=`]{3,}$/;
const startsLike = (...patterns: RegExp[]): RegExp =>
  new RegExp(`^(${patterns.map(({ source }) => source).join("|")})`, "i");
/** How reports begin their notes, and people hardly a message. */
const IMPRINT = startsLike(
  RULE,
  /©|copyright\W+(c\b|\d{4})|.{0,80}all rights reserved\.?$/,
  /confidential( information\b|$| -)|for internal use|end of report/,
  /(report |data )?(generated|exported)(:| by\b| \d| (on|at|from) \D{0,25}\d)|(printed|downloaded)( by)?:/,
  /(applied )?filters?( applied)?:|\(?[\d,]+ (rows?|records?)( \w+)?\)?\.?$|page \d+ of \d+$/,
);
/** Also what may begin either. */
const NOTE = startsLike(
  IMPRINT,
  /(sources?|notes?):|(report |data )?(generated|exported|printed|downloaded)(:| (by|on|at|from)\b| \d)/,
  /(grand )?totals?(( \w+)? ?(:|\(| \d+$)|$)/,
);

/** Whether a line is worded as a note or a total. With several cells, that may also be a note split at its commas. */
function isWorded([first = "", ...rest]: readonly string[], isOdd: boolean): boolean {
  if (rest.length === 0 || (isOdd && NOTE.test(first))) return NOTE.test(first);
  const isTotal = namesFigure(first) && rest.every((cell) => isFigure(cell) || namesFigure(cell));
  return isTotal || (rest.length === 1 && CAPTION.test(first));
}

interface Held {
  line: GridLine;
  /** An empty line is above it. */
  isSetOff: boolean;
  isWorded: boolean;
  hasText: boolean;
}

/**
 * Tells the notes under a table from its rows, as the lines go by. It holds back those that could be notes until a
 * row follows them or the table ends.
 */
export class Footer {
  /** Absent where the user says that every line is a row. */
  readonly subtotals: Subtotals | undefined;
  readonly #name: string;
  readonly #columns: readonly string[];
  readonly #texts: readonly number[];
  readonly #count: number | undefined;
  readonly #held: Held[] = [];
  #isSetOff = false;
  /** Of the rows so far: how many there are, how many have a gap above them, and whether any has one cell alone. */
  readonly #rows = { count: 0, setOff: 0, isSparse: false };

  /** `texts` are the indexes of the columns with the text; `count` is how many lines are notes, if the user says. */
  constructor(name: string, columns: readonly string[], texts: readonly number[], count?: number) {
    [this.#name, this.#columns, this.#count] = [name, columns, count];
    this.#texts = texts.length > 0 ? texts : [...columns.keys()];
    this.#rows.isSparse = columns.length === 1;
    this.subtotals = count === 0 ? undefined : new Subtotals(columns, this.#texts);
  }

  /** Takes the next line, and gives those that are now known to be rows. */
  rowsUpTo(line: GridLine): GridLine[] {
    const filled = filledCells(line).map((cell) => cell.trim());
    const isSetOff = this.#isSetOff;
    this.#isSetOff = filled.length === 0;
    if (filled.length === 0) return [];
    const isShort = line.cells.length < this.#columns.length;
    const isOdd = isShort || (isSetOff && !this.#texts.includes(0) && filled.length === 2);
    const worded = isWorded(filled, isOdd) || this.subtotals?.mayBeTotal(line) === true;
    const isSum = filled.length > 1 && filled.length < this.#columns.length;
    const isMeasured = filled.filter(namesFigure).length > 1;
    const isText = (cell = ""): boolean =>
      !isBlank(cell) &&
      !(worded && (isFigure(cell) || RULE.test(cell) || (isMeasured ? namesFigure(cell) : isSum && TOTAL.test(cell))));
    const mayBeNote = worded || filled.length === 1 || (isShort && (isSetOff || this.#held.length > 0));
    this.#held.push({ line, isSetOff, isWorded: worded, hasText: this.#texts.some((at) => isText(line.cells[at])) });
    return this.release(this.#held.length - (this.#count ?? (mayBeNote ? MOST_NOTES : 0)));
  }

  /** Gives up the first of the lines that are held, or all, as rows. */
  release(count = this.#held.length): GridLine[] {
    return this.#held.splice(0, Math.max(0, count)).flatMap(({ line, isSetOff }) => {
      if (this.subtotals?.isRow(line) === false) return [];
      this.#rows.count++;
      this.#rows.setOff += Number(isSetOff);
      this.#rows.isSparse ||= filledCells(line).length === 1;
      return line;
    });
  }

  /** The rows among the lines that are held when the table ends. */
  lastRows(): GridLine[] {
    const rows: GridLine[] = [];
    while (this.#count === undefined && this.#held.length > 0 && !this.#areNotes()) rows.push(...this.release(1));
    return rows;
  }

  /** Whether the lines that are held may all be notes. */
  #areNotes(): boolean {
    const [first] = this.#held;
    const lines = this.#held.map(({ line }) => line);
    const { count, setOff, isSparse } = this.#rows;
    const isBeside = ({ cells }: GridLine): boolean =>
      this.#columns.every((name, at) => isBlank(name) || isBlank(cells[at]));
    // A gap means nothing where the rows have them too.
    const isSetOff = first?.isSetOff && 2 * setOff <= count;
    if (first?.isWorded || (isSetOff && lines.every(isBeside))) return true;
    const isCut = this.#columns.length > 2 && lines.every(({ cells }) => cells.length === 1);
    if ((isSetOff || !isSparse) && this.#held.some(({ isWorded }) => isWorded)) return true;
    // A single word is a row that has its id alone.
    const hasWords = lines.some(({ cells }) => /\S\s+\S|:/.test(cells.join("")));
    return (isSetOff || isCut) && hasWords && !isSparse && count > 0;
  }

  /** The notes that are left after the last rows. It throws where they may be rows with a text. */
  notes(): { count: number; from?: number } {
    const [first] = this.#held;
    const count = this.#held.length;
    const withText = this.#held.filter(({ hasText }) => hasText);
    const isImprint = ({ line }: Held): boolean => IMPRINT.test(filledCells(line).join(" ").trim());
    const isNarrow = ({ line, isWorded }: Held): boolean =>
      filledCells(line).length < (isWorded ? this.#columns.length : 2);
    const isPlain = first?.isSetOff && !this.#rows.isSparse && this.#held.some(isImprint);
    if (!first || this.#count !== undefined || withText.length === 0 || (isPlain && withText.every(isNarrow)))
      return { count, from: first?.line.line };
    const start = quote(filledCells(first.line)[0] ?? "");
    throw new InvalidRequestError(
      `${this.#name} ends in ${counted(count, "line")} that may be rows or notes, from line ${first.line.line}: ${start}\nAdd --footer-rows ${count} for notes, or --footer-rows 0 for rows.`,
    );
  }
}

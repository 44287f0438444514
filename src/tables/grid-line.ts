import { isBlank } from "./columns.js";

/** A line of CSV, or a row of a sheet. */
export interface GridLine {
  line: number;
  cells: string[];
}

export const filledCells = ({ cells }: GridLine): string[] => cells.filter((cell) => !isBlank(cell));

/** The number of cells, but for empty ones at the end. */
export const extent = ({ cells }: GridLine): number => cells.findLastIndex((cell) => !isBlank(cell)) + 1;

/** Whether a cell is a number, an amount, a date or a time. */
export const isFigure = (cell: string): boolean =>
  cell.length < 50 && /\d/.test(cell) && !/\p{L}/u.test(cell.replace(/(?<=\d)[TZ]|\b([AP]M|UTC|GMT)\b/gi, ""));

/** A cell without the space round it, nor the byte-order mark and quotes of a file that was appended to this one. */
export const bare = (cell = ""): string => cell.replace(/^\ufeff"(.*)"$/, "$1").trim();

export const isSameLine = (one: GridLine, other: GridLine): boolean =>
  one.cells.every((cell, at) => bare(cell) === bare(other.cells[at])) && extent(one) === extent(other);

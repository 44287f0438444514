export const TABLE_FORMATS = ["csv", "tsv", "jsonl", "json", "xlsx"] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

/** A row is held whole, so this bounds the memory that a file with no line ends, or an open quote, can take. */
export const MOST_ROW_CHARACTERS = 256 * 2 ** 20;

export interface Row {
  /** Where the row starts in the file, from 1. */
  line: number;
  /** The name of each cell: the header, or in JSON the row's own members. */
  columns: readonly string[];
  /** Text from CSV and xlsx; any value from JSON. */
  cells: readonly unknown[];
  /** A JSON row as it was written, since parsing rounds long numbers. */
  json?: string;
  /** Why the cells cannot be trusted, then on a second line the fix. It reads on from "line 7". */
  problem?: string;
}

export interface Table {
  /** What messages call the file. */
  name: string;
  /** Whether the rows are JSON, and so need not have the same columns. */
  isJson: boolean;
  /** The header; in JSON, the members of the first rows. */
  columns: readonly string[];
  /** How many lines above the header were passed over as a title. */
  titleLines: number;
  /** Every row that holds something. They can be gone through once. */
  rows: AsyncIterable<Row>;
}

export interface TableOptions {
  /** Of a text file. By default UTF-8. */
  encoding?: string;
  /** By default it follows from the extension and the content. */
  format?: TableFormat;
  /** A workbook's sheet. By default the first that has an expected column. */
  sheet?: string;
  /** Names of which the header should hold one. They tell it from a title above it. */
  expected?: readonly string[];
  /** What messages call the file, if not its path. */
  name?: string;
}

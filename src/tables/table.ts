export const TABLE_FORMATS = ["csv", "tsv", "jsonl", "json", "xlsx", "mbox", "eml"] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

/** A row is held whole, so this bounds the memory that a file with no line ends, or an open quote, can take. */
export const MOST_ROW_CHARACTERS = 256 * 2 ** 20;

export interface Row {
  /** Where the row starts in the file, from 1. In a folder, the row's number. */
  line: number;
  /** In a folder, the path of the row's file. */
  file?: string;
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
  /** The header's further rows, whose cells name the columns too. */
  lowerHeaders?: readonly (readonly string[])[];
  /** The columns with the text, where the format itself says. */
  textColumns?: readonly string[];
  /** The first rows, in which paths are looked for. */
  sample: readonly Row[];
  /** What was passed over as no row. It is complete once the rows have been gone through. */
  notes: readonly string[];
  /** Every row that holds something. They can be gone through once. */
  rows: AsyncIterable<Row>;
}

/** What a user may say about how a file is read. */
export interface ReadingOptions {
  /** Of a text file. By default UTF-8. */
  encoding?: string;
  /** By default it follows from the extension and the content. */
  format?: TableFormat;
  /** A workbook's sheet. By default the first that has an expected column. */
  sheet?: string;
  /** How many rows the header of a CSV or a sheet takes. */
  headerRows?: number;
  /** How many of its last rows are notes, empty ones aside. */
  footerRows?: number;
  /** The path to the rows in JSON, or `.` where each object is a row. */
  rowsIn?: string;
}

export interface TableOptions extends ReadingOptions {
  /** Names of which the header should hold one. They tell it from a title above it. */
  expected?: readonly string[];
  /** Other columns that will be read. Mail has one for each of these that is a header of its messages. */
  wanted?: readonly string[];
  /** What messages call the file, if not its path. */
  name?: string;
}

import { createHash, hash } from "node:crypto";
import { createWriteStream, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import type { Input } from "../core/questions.js";
import { isBlank } from "../tables/columns.js";
import { type ColumnOption, checkedInput, expectedColumns, inputColumns, inputOf } from "../tables/input-columns.js";
import { filesIn, isFolder, isMailFile } from "../tables/mail-files.js";
import { openTable } from "../tables/open-table.js";
import type { ReadingOptions, Row, Table } from "../tables/table.js";
import { byteChunks, nameOf } from "../tables/text-chunks.js";
import type { Scratch } from "./scratch.js";

export interface SourceOptions extends ReadingOptions {
  /** A path, or `-` for stdin. */
  file: string;
  column?: ColumnOption;
  /** Only this many rows, from the top. */
  limit?: number;
  /** A row with no text is no failure. It is so by itself in a survey. */
  allowEmpty?: boolean;
  signal?: AbortSignal;
}

/** A table that has been read through once, and can be again. */
export interface Source {
  name: string;
  isJson: boolean;
  /** The header, or every member that a row of JSON has, up to one more than `MOST_COLUMNS`. */
  columns: readonly string[];
  textColumns: readonly string[];
  /** Whether a row may have no text, and is then written without answers or an error. */
  allowsEmpty: boolean;
  /** What the user should know about how the file was read. */
  warnings: string[];
  rowCount: number;
  /** Differs when the file or the way that it is read does. */
  digest: string;
  rows(): AsyncIterable<Row>;
  /** Throws if the file is no longer as it was first read. */
  checkUnchanged(): Promise<void>;
}

/** One text to ask about. Rows with equal texts have the same task. */
export interface Task {
  /** Stored progress is filed under this, so how it is made cannot change. */
  key: string;
  input: Input;
  /** Of what was left out of the input. */
  warnings: string[];
  characters: number;
}

/** 132 bits of a text's SHA-256. */
export const digestOf = (text: string): string => hash("sha256", text, "base64url").slice(0, 22);

/** What a row asks, or why it cannot be asked. */
export function taskOf(row: Row, columns: readonly string[]): Task | { error: string; isEmpty?: boolean } {
  if (row.problem) return { error: `${row.file ?? `line ${row.line}`} ${row.problem}` };
  const given = inputOf(row, columns);
  try {
    const plain = checkedInput(row, columns);
    const json = JSON.stringify(given);
    return { ...plain, key: digestOf(json), characters: json.length };
  } catch (error) {
    const isEmpty = isBlank(given);
    return { error: messageOf(error) + (isEmpty ? " If rows may be empty, add --allow-empty." : ""), isEmpty };
  }
}

/** As many as a spreadsheet has. */
export const MOST_COLUMNS = 16_384;

export async function fileDigest(path: string): Promise<string> {
  const sum = createHash("sha256");
  for await (const bytes of byteChunks(path)) sum.update(bytes);
  return sum.digest("base64url");
}

/** Of a file, or of the mail in a folder. Whatever else is there, such as the output, does not count. */
async function inputDigest(path: string): Promise<string> {
  if (!isFolder(path)) return fileDigest(path);
  const sum = createHash("sha256");
  for (const file of filesIn(path).filter(isMailFile)) sum.update(`${file}\0${await fileDigest(join(path, file))}`);
  return sum.digest("base64url");
}

/** A path from which the file can be read several times. What comes through a pipe is saved in a scratch file. */
export async function rereadable({ file, signal }: SourceOptions, scratch: Scratch): Promise<string> {
  if (file === "-" && process.stdin.isTTY) {
    throw new InvalidRequestError("there are no rows on stdin\nName a file, or pipe the rows in.");
  }
  if (isFolder(file)) return file;
  if (file !== "-" && statSync(file, { throwIfNoEntry: false })?.isFile() !== false) return file;
  const copy = scratch.file();
  await pipeline(file === "-" ? process.stdin : byteChunks(file), createWriteStream(copy), { signal });
  return copy;
}

/** Whether the texts answer a survey, where people skip questions. A form names a column by its question or its code. */
const isSurvey = ({ columns, lowerHeaders = [] }: Table, textColumns: readonly string[]): boolean =>
  lowerHeaders.length > 0 ||
  textColumns.some((column) => /[?？]|^Q\d/.test(column)) ||
  columns.some((column) => /^(Timestamp|Completion time|Respon(se|dent) ?I[Dd])$/.test(column));

/** Reads the whole table, so that a fault in the file shows before anything is paid for. */
export async function openSource(options: SourceOptions, scratch: Scratch): Promise<Source> {
  const { file, column, limit, encoding, format, sheet, headerRows, footerRows, rowsIn, signal } = options;
  const path = await rereadable(options, scratch);
  const name = nameOf(file);
  const bytes = await inputDigest(path);
  const reading = { name, encoding, format, sheet, headerRows, footerRows, rowsIn, expected: expectedColumns(column) };
  const table = await openTable(path, reading);
  const textColumns = inputColumns(table, column);

  async function* rows(from?: AsyncIterable<Row>): AsyncGenerator<Row> {
    let count = 0;
    for await (const row of from ?? (await openTable(path, reading)).rows) {
      signal?.throwIfAborted();
      yield row;
      if (++count === limit) return;
    }
  }

  let rowCount = 0;
  const members = new Set<string>();
  for await (const row of rows(table.rows)) {
    rowCount++;
    if (table.isJson) for (const member of row.columns) if (members.size <= MOST_COLUMNS) members.add(member);
  }
  return {
    name,
    isJson: table.isJson,
    columns: table.isJson ? [...members] : table.columns,
    textColumns,
    allowsEmpty: options.allowEmpty || isSurvey(table, textColumns),
    warnings: [...table.notes, ...(rowCount === 0 ? [`${name} has a header and no rows`] : [])],
    rowCount,
    // Stored progress has this, so what was not given adds nothing to it.
    digest: digestOf(JSON.stringify([bytes, textColumns, sheet, encoding, ...(rowsIn ? [rowsIn] : [])])),
    rows,
    async checkUnchanged() {
      if ((await inputDigest(path)) === bytes) return;
      throw new FileError(`${name} changed while it was being answered\nRun the command again with --overwrite.`);
    },
  };
}

import { createHash, hash } from "node:crypto";
import { createWriteStream, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { plainInput } from "../core/check-input.js";
import { FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import type { Input } from "../core/questions.js";
import { type ColumnOption, expectedColumns, inputColumns, inputOf } from "../tables/input-columns.js";
import { openTable } from "../tables/open-table.js";
import type { Row, Table, TableOptions } from "../tables/table.js";
import { byteChunks, nameOf } from "../tables/text-chunks.js";
import { counted } from "../text/wording.js";
import type { Scratch } from "./scratch.js";

export interface SourceOptions extends Pick<TableOptions, "encoding" | "format" | "sheet"> {
  /** A path, or `-` for stdin. */
  file: string;
  column?: ColumnOption;
  /** Only this many rows, from the top. */
  limit?: number;
  signal?: AbortSignal;
}

/** A table that has been read through once, and can be again. */
export interface Source {
  name: string;
  isJson: boolean;
  /** The header, or every member that a row of JSON has, up to one more than `MOST_COLUMNS`. */
  columns: readonly string[];
  textColumns: readonly string[];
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
export function taskOf(row: Row, columns: readonly string[]): Task | { error: string } {
  if (row.problem) return { error: `line ${row.line} ${row.problem}` };
  const given = inputOf(row, columns);
  try {
    const plain = plainInput(given);
    const json = JSON.stringify(given);
    return { ...plain, key: digestOf(json), characters: json.length };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** As many as a spreadsheet has. */
export const MOST_COLUMNS = 16_384;

export async function fileDigest(path: string): Promise<string> {
  const sum = createHash("sha256");
  for await (const bytes of byteChunks(path)) sum.update(bytes);
  return sum.digest("base64url");
}

/** A path from which the file can be read several times. What comes through a pipe is saved in a scratch file. */
async function rereadable({ file, signal }: SourceOptions, scratch: Scratch): Promise<string> {
  if (file === "-" && process.stdin.isTTY) {
    throw new InvalidRequestError("there are no rows on stdin\nName a file, or pipe the rows in.");
  }
  if (file !== "-" && statSync(file, { throwIfNoEntry: false })?.isFile() !== false) return file;
  const copy = scratch.file();
  await pipeline(file === "-" ? process.stdin : byteChunks(file), createWriteStream(copy), { signal });
  return copy;
}

function warningsAbout({ name, titleLines }: Table, rowCount: number): string[] {
  return [
    ...(titleLines > 0 ? [`left out ${counted(titleLines, "line")} above the header of ${name}`] : []),
    ...(rowCount === 0 ? [`${name} has a header and no rows`] : []),
  ];
}

/** Reads the whole table, so that a fault in the file shows before anything is paid for. */
export async function openSource(options: SourceOptions, scratch: Scratch): Promise<Source> {
  const { file, column, limit, encoding, format, sheet, signal } = options;
  const path = await rereadable(options, scratch);
  const name = nameOf(file);
  const bytes = await fileDigest(path);
  const reading = { name, encoding, format, sheet, expected: expectedColumns(column) };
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
    warnings: warningsAbout(table, rowCount),
    rowCount,
    digest: digestOf(JSON.stringify([bytes, textColumns, sheet, encoding])),
    rows,
    async checkUnchanged() {
      if ((await fileDigest(path)) === bytes) return;
      throw new FileError(`${name} changed while it was being answered\nRun the command again with --overwrite.`);
    },
  };
}

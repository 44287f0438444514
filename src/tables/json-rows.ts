import { FileError, messageOf } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { MOST_LEVELS } from "../text/parse-json.js";
import { looseName } from "./columns.js";
import { MOST_ROW_CHARACTERS, type Row, type Table } from "./table.js";
import { peek } from "./text-chunks.js";

const SAMPLE_ROWS = 100;

export const TOO_DEEP = `is nested over ${MOST_LEVELS} levels deep\nLook there for brackets that are not closed.`;

const isDeeper = (levels: number, value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((member) => isDeeper(levels - 1, member)));

/** A row from its JSON. A bare text or array is a row whose one column is `input`. */
export function jsonRow(line: number, json: string): Row {
  const unparsed = (problem: string): Row => ({ line, columns: ["unparsed"], cells: [json], problem });
  try {
    const value: unknown = JSON.parse(json);
    if (json.length > 2 * MOST_LEVELS && isDeeper(MOST_LEVELS, value)) return unparsed(TOO_DEEP);
    if (isRecord(value)) return { line, columns: Object.keys(value), cells: Object.values(value), json };
    return { line, columns: ["input"], cells: [value], json: `{"input":${json}}` };
  } catch (error) {
    return unparsed(`is not JSON: ${messageOf(error)}\nMend or remove it: each line holds one whole JSON object.`);
  }
}

export async function* jsonLines(chunks: AsyncIterable<string>, name: string): AsyncGenerator<Row> {
  let unfinished = "";
  let line = 1;
  for await (const chunk of chunks) {
    const pieces = chunk.split("\n");
    const last = pieces.pop() ?? "";
    for (const piece of pieces) {
      // Trimming also drops a CR, and the byte-order mark of a file that was appended to this one.
      const json = (unfinished + piece).trim();
      unfinished = "";
      if (json !== "") yield jsonRow(line, json);
      line++;
    }
    unfinished += last;
    if (unfinished.length > MOST_ROW_CHARACTERS) {
      throw new FileError(`${name} line ${line} is over ${MOST_ROW_CHARACTERS / 2 ** 20} MiB\nGive one row a line.`);
    }
  }
  if (unfinished.trim() !== "") yield jsonRow(line, unfinished.trim());
}

/** A table whose columns are the members of its first rows. */
export async function jsonTable(name: string, rows: AsyncIterable<Row>): Promise<Table> {
  const { head, all } = await peek(rows, (read) => read.length >= SAMPLE_ROWS);
  const [first] = head;
  if (!first) throw new FileError(`${name} is empty\nGive one JSON object for each row.`);
  const sound = head.filter((row) => !row.problem);
  if (sound.length === 0) throw new FileError(`${name} line ${first.line} ${first.problem}`);
  const columns = new Set<string>();
  for (const row of sound) {
    // A later row's other spelling of a member is the same column.
    const unseen = row.columns.filter((column) => !columns.has(column));
    const known = new Set(unseen.length > 0 ? [...columns].map(looseName) : []);
    for (const column of unseen) if (!known.has(looseName(column))) columns.add(column);
  }
  return { name, isJson: true, columns: [...columns], titleLines: 0, rows: all };
}

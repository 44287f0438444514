import { isRecord } from "../core/records.js";
import type { Row, Table } from "./table.js";

function rowOf(object: unknown, line: number): Row {
  const row = { line, file: `row ${line}` };
  if (isRecord(object)) return { ...row, columns: Object.keys(object), cells: Object.values(object) };
  return { ...row, columns: [], cells: [], problem: "is not an object\nGive each row as { input, label }." };
}

/** A program's own rows, read as the same rows of a JSONL file are. */
export function objectTable(objects: readonly unknown[]): Table {
  const all = objects.map((object, index) => rowOf(object, index + 1));
  async function* rows(): AsyncGenerator<Row> {
    yield* all;
  }
  const columns = [...new Set(all.flatMap((row) => row.columns))];
  return { name: "rows", isJson: true, columns, sample: all.slice(0, 100), notes: [], rows: rows() };
}

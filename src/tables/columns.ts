import { InvalidRequestError } from "../core/errors.js";
import { quote, suggest } from "../core/suggest.js";
import type { Row, Table } from "./table.js";

/** A name without what people vary as they type it: letter case, spaces, `_`, `-` and the form of its letters. */
export const looseName = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\u200b]+/g, "");

/** The indexes of the names that are spelt as `wanted` is, or failing that, loosely so. */
export function matchesOf(names: readonly string[], wanted: string): number[] {
  const where = (test: (name: string) => boolean): number[] => names.flatMap((name, at) => (test(name) ? [at] : []));
  const exact = where((name) => name === wanted);
  const loose = looseName(wanted);
  return exact.length > 0 ? exact : where((name) => looseName(name) === loose);
}

/** The table's own spelling of a column, if it has that column. */
export function findColumn({ name, columns }: Table, wanted: string): string | undefined {
  const matches = matchesOf(columns, wanted);
  if (matches.length > 1) {
    throw new InvalidRequestError(
      `${name} has ${matches.length} columns named ${quote(wanted)}\nRename all but the one to read.`,
    );
  }
  return columns[matches[0] ?? -1];
}

/** The table's own spelling of a column that `flag` names. */
export function requireColumn(table: Table, wanted: string, flag: string): string {
  const found = findColumn(table, wanted);
  if (found !== undefined) return found;
  throw new InvalidRequestError(
    `${table.name} has no column ${quote(wanted)}\nName one with ${flag}. ${suggest(wanted, table.columns)}`,
  );
}

/** A row's cell in a column. Rows of JSON may each spell a member in their own way, or lack it. */
export function cellOf({ columns, cells }: Row, column: string): unknown {
  const exact = columns.indexOf(column);
  return cells[exact >= 0 ? exact : (matchesOf(columns, column)[0] ?? -1)];
}

export const isBlank = (cell: unknown): boolean =>
  cell === undefined || cell === null || (typeof cell === "string" && cell.trim() === "");

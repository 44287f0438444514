import { InvalidRequestError } from "../core/errors.js";
import { quote, suggest } from "../core/suggest.js";
import { looseName, matchesOf } from "./names.js";
import { leavesOf, stepsOf, valueAt } from "./paths.js";
import type { Row, Table } from "./table.js";

export const isBlank = (cell: unknown): boolean =>
  cell === undefined || cell === null || (typeof cell === "string" && cell.trim() === "");

export const recordOf = ({ columns, cells }: Row): Record<string, unknown> =>
  Object.fromEntries(columns.map((column, at) => [column, cells[at]]));

/** Whether several columns have this name, as Jira gives one to each comment. */
export const isRepeated = ({ columns }: Row, column: string): boolean =>
  columns.indexOf(column) !== columns.lastIndexOf(column);

/**
 * A row's cell in a column, or at a path. A repeated column gives a list of its filled cells. Rows of JSON may each
 * spell a member in their own way, or lack it.
 */
export function cellOf(row: Row, column: string): unknown {
  const { columns, cells } = row;
  if (isRepeated(row, column)) return cells.filter((cell, at) => columns[at] === column && !isBlank(cell));
  const exact = columns.indexOf(column);
  const at = exact >= 0 ? exact : matchesOf(columns, column)[0];
  if (at !== undefined) return cells[at];
  return /[.[]/.test(column) ? valueAt(recordOf(row), stepsOf(column)) : undefined;
}

/** The table's own spelling of a column, or the path itself, if it has that. */
export function findColumn({ name, columns, lowerHeaders = [], sample }: Table, wanted: string): string | undefined {
  const places = [columns, ...lowerHeaders].map((names) => matchesOf(names, wanted)).find(({ length }) => length > 0);
  const found = [...new Set(places?.map((at) => columns[at] ?? ""))];
  if (found.length > 1) {
    throw new InvalidRequestError(
      `${name} has ${found.length} columns named ${quote(wanted)}\nGive one exactly: ${found.map(quote).join(", ")}.`,
    );
  }
  return found[0] ?? (sample.some((row) => !row.problem && cellOf(row, wanted) !== undefined) ? wanted : undefined);
}

/** The columns that the user may have meant: a path that ends as `wanted` does, or else the nearest spelling. */
function likelyColumn({ columns, sample, isJson }: Table, wanted: string): string {
  const nestable = isJson ? sample : [];
  const lower = isJson
    ? -1
    : sample.slice(0, 2).findIndex(({ cells }) => matchesOf(cells.map(String), wanted).length > 0);
  if (lower >= 0)
    return `If line ${sample[lower]?.line}, which has that name, is part of the header, add --header-rows ${lower + 2}.`;
  const paths = [...new Set(nestable.flatMap((row) => Array.from(leavesOf(recordOf(row)), ([path]) => path)))];
  const lastName = (path: string): string => looseName(stepsOf(path).findLast((step) => !/^\d+$/.test(step)) ?? "");
  const names = wanted === "input" ? ["input", "text"] : [lastName(wanted)];
  const nested = paths.find((path) => names.includes(lastName(path)));
  if (nested === undefined) return suggest(wanted, wanted.includes(".") && isJson ? paths : columns);
  return `Did you mean ${quote(nested)}?${nested.includes(".0.") ? " If each item of that list is a row, name the list with --rows-in." : ""}`;
}

/** The table's own spelling of a column that `flag` names. */
export function requireColumn(table: Table, wanted: string, flag: string): string {
  const found = findColumn(table, wanted);
  if (found !== undefined) return found;
  throw new InvalidRequestError(
    `${table.name} has no column ${quote(wanted)}\nName one with ${flag}. ${likelyColumn(table, wanted)}`,
  );
}

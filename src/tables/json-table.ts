import { FileError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { quote } from "../core/suggest.js";
import { isByColumn, isConversation, namesBeside, namesOne, pathInDocument, pathInPages } from "./json-shape.js";
import { type Parsed, type Part, parsed, split, type Written } from "./json-values.js";
import { looseName, matchesOf } from "./names.js";
import { stepsOf, valueAt } from "./paths.js";
import type { Row, Table, TableOptions } from "./table.js";
import { peek } from "./text-chunks.js";

const SAMPLE_ROWS = 100;
/** A page may be long, so fewer of those are held. */
const SAMPLE_CHARACTERS = 2 ** 24;

/** JSON has no line break inside a string, so this changes no value. */
const oneLine = (json: string): string => json.replace(/[\r\n]\s*/g, "");

/** A row from its JSON. A bare text or conversation is a row with one column. */
function jsonRow({ line, json, value, problem }: Parsed, column = "input"): Row {
  if (problem) return { line, columns: ["unparsed"], cells: [json], problem };
  if (isRecord(value)) return { line, columns: Object.keys(value), cells: Object.values(value), json: oneLine(json) };
  return { line, columns: [column], cells: [value], json: `{${JSON.stringify(column)}:${oneLine(json)}}` };
}

const rowFrom = (line: number, cells: readonly Pick<Part, "name" | "json">[]): Row =>
  jsonRow(parsed({ line, json: `{${cells.map(({ name, json }) => `${JSON.stringify(name)}:${json}`).join(",")}}` }));

const partsOf = (whole: Written): Part[] => (/^[[{]/.test(whole.json) ? split(whole).parts : []);

/** A list of objects gives those, since it is a page of rows. */
function* unpaged(item: Parsed): Generator<Parsed> {
  const { value } = item;
  if (!Array.isArray(value) || !value.every(isRecord) || isConversation(value)) yield item;
  else for (const part of partsOf(item)) yield parsed(part);
}

/** Makes rows of the items of lists. Items that are lists of cells get `names`, those of a first such item, or numbers. */
function itemReader(expected: readonly string[]): (item: Parsed, names?: readonly string[], column?: string) => Row[] {
  // A column's number is no name, though a cell may hold the same.
  const words = expected.filter((name) => !/^\d+$/.test(name));
  let header: string[] | undefined;
  let isFirst = true;
  return (item, names, column) => {
    const { value } = item;
    const isCells = Array.isArray(value) && (names ?? header ?? value.some((cell) => typeof cell !== "object"));
    if (!isCells) return [...unpaged(item)].map((one) => jsonRow(one, column));
    if (isFirst && !names && namesOne(value, words)) header = value.map(String);
    isFirst = false;
    if (header?.length === value.length && header.every((name, at) => name === value[at])) return [];
    const cells = partsOf(item).map((cell, at) => ({ ...cell, name: (names ?? header)?.[at] ?? cell.name }));
    return [rowFrom(item.line, cells)];
  };
}

/** The rows of a data frame's columns, or of an object with a row under each key. Keys that say something are kept. */
function* rowsOfObject(whole: Written, isFrame: boolean, column: string): Generator<Row> {
  const rows = new Map<string, Part[]>();
  const rowAt = (key: string): Part[] => rows.get(key) ?? rows.set(key, []).get(key) ?? [];
  for (const part of partsOf(whole)) {
    if (!isFrame) rows.set(part.name, part.json.startsWith("{") ? partsOf(part) : [{ ...part, name: column }]);
    else for (const cell of partsOf(part)) rowAt(cell.name).push({ ...cell, name: part.name });
  }
  const isCounted = [...rows.keys()].every((key, at) => key === `${at}`);
  for (const [key, cells] of rows) {
    const index =
      isCounted || cells.some(({ name }) => name === "index") ? [] : [{ name: "index", json: JSON.stringify(key) }];
    yield rowFrom(cells[0]?.line ?? whole.line, [...index, ...cells]);
  }
}

/** The list or object at a path, as it was written. */
function partAt(whole: Written, [step, ...rest]: readonly string[]): Written[] {
  if (step === undefined) return /^[[{]/.test(whole.json) ? [whole] : [];
  const parts = partsOf(whole);
  const names = parts.map(({ name }) => name);
  const found = step === "*" ? parts : matchesOf(names, step).flatMap((at) => parts[at] ?? []);
  return found.flatMap((part) => partAt(part, rest));
}

/** The path to the rows in each of a file's values, going by the first. Undefined where the values are the rows. */
function pathToRows(name: string, head: readonly Parsed[], options: TableOptions): string[] | undefined {
  const { expected = [], rowsIn, format } = options;
  if (rowsIn !== undefined) return rowsIn === "." ? undefined : stepsOf(rowsIn);
  const objects = head.map(({ value }) => value).filter(isRecord);
  const [document] = head.length === 1 && !head[0]?.isItem ? objects : [];
  return document ? pathInDocument(name, document, expected, format === "jsonl") : pathInPages(name, objects, expected);
}

const isSample = (read: readonly Parsed[]): boolean =>
  read.length >= SAMPLE_ROWS ||
  (read.length > 1 && read.reduce((sum, { json }) => sum + json.length, 0) > SAMPLE_CHARACTERS);

async function* jsonRows(name: string, values: AsyncIterable<Parsed>, options: TableOptions): AsyncGenerator<Row> {
  const { expected = [] } = options;
  const { head, all } = await peek(values, isSample);
  const path = pathToRows(name, head, options);
  const rowsOf = itemReader(expected);
  const member = path?.at(-1) ?? "";
  // Bare texts are named by their list, if that is the column which was asked for.
  const column = namesOne([member], expected) ? member : "input";
  for await (const page of all) {
    if (!path || page.problem) {
      for (const row of rowsOf(page)) yield row;
      continue;
    }
    const found = partAt(page, path);
    if (found.length === 0 && valueAt(page.value, path) === undefined) {
      const problem = `has no rows in ${quote(path.join("."))}\nRemove it if it is an error or a note, or name the rows' list with --rows-in.`;
      yield { ...jsonRow(page), problem };
    }
    const names = namesBeside(valueAt(page.value, path.slice(0, -1)));
    for (const whole of found) {
      if (whole.json.startsWith("{")) yield* rowsOfObject(whole, isByColumn(parsed(whole).value, expected), column);
      else for (const item of partsOf(whole)) yield* rowsOf(parsed(item), names, column);
    }
  }
}

/** A table whose columns are the members of its first rows. */
export async function jsonTable(name: string, values: AsyncIterable<Parsed>, options: TableOptions): Promise<Table> {
  const { head, all } = await peek(jsonRows(name, values, options), (read) => read.length >= SAMPLE_ROWS);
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
  return { name, isJson: true, columns: [...columns], sample: sound, notes: [], rows: all };
}

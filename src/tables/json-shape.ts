// Where the rows are in JSON, and how they are laid out there.
import { InvalidRequestError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { quote } from "../core/suggest.js";
import { stepsOf, valueAt } from "./paths.js";

const SAMPLE_ITEMS = 100;
const MOST_STEPS = 8;

type Members = Record<string, unknown>;

const isScalar = (value: unknown): boolean => typeof value !== "object" || value === null;
const itemsOf = (value: unknown): unknown[] =>
  isScalar(value) ? [] : Object.values(value ?? {}).slice(0, SAMPLE_ITEMS);
const isIndex = (name: string): boolean => /^\d+$/.test(name);

/** Whether a list is a chat's messages, which are one input and not rows. */
export const isConversation = (list: unknown): boolean =>
  Array.isArray(list) &&
  list.length > 0 &&
  list.every(
    (item) =>
      isRecord(item) &&
      (/^(system|developer|user|human|assistant|ai|model|tool|function)$/.test(String(item.role ?? item.type)) ||
        "lc" in item) &&
      ["content", "parts", "text", "kwargs", "data", "tool_calls"].some((name) => name in item),
  );

export const holds = (value: unknown, expected: readonly string[]): boolean =>
  isRecord(value) && expected.some((name) => valueAt(value, stepsOf(name)) !== undefined);

/** Whether a list of names has an expected one. */
export const namesOne = (names: unknown, expected: readonly string[]): boolean =>
  Array.isArray(names) && holds(Object.fromEntries(names.map((name) => [name, ""])), expected);

/** A page has none. A ticket has one, and the list in it is its comments. */
const hasId = (value: unknown): boolean => holds(value, ["id", "key", "number"]);

/** The column names that stand beside a list of lists, as in pandas' `split` and in databases' replies. */
export function namesBeside(parent: unknown): string[] | undefined {
  const given = isRecord(parent) && (parent.columns ?? parent.fields ?? parent.headers ?? parent.header);
  const names = Array.isArray(given) ? given.map((column) => (isRecord(column) ? column.name : column)) : [];
  return names.length > 0 && names.every((name) => name !== undefined) ? names.map(String) : undefined;
}

/** Whether an object is a data frame's columns: lists of one length, or objects with numbers or the same names for keys. */
export function isByColumn(value: unknown, expected: readonly string[]): boolean {
  const columns = isRecord(value) ? Object.values(value) : [];
  const [first] = columns;
  if (isScalar(first) || first === undefined || columns.some(isScalar)) return false;
  if (!isRecord(value) || (!holds(value, expected) && columns.some((column) => holds(column, expected)))) return false;
  // Numbered rows tell, even where a column lacks some.
  if (columns.every((column) => isRecord(column) && Object.keys(column).some(isIndex))) return true;
  const keys = Object.keys(first ?? {});
  const isAlike = (column: unknown): boolean =>
    Array.isArray(column) === Array.isArray(first) &&
    Object.keys(column ?? {}).length === keys.length &&
    keys.every((key) => Object.hasOwn(column ?? {}, key));
  if (!columns.every(isAlike) || columns.some(isConversation)) return false;
  if (Array.isArray(first)) return columns.some((column) => itemsOf(column).every(isScalar));
  return keys.length === 0 || (columns.length > 1 && holds(value, expected));
}

/** Whether an object has a row under each key, as pandas' `index` and Firebase save them. */
function isKeyed(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const [names, rows] = [Object.keys(value), Object.values(value)];
  if (names.length > 0 && names.every(isIndex)) return true;
  const shared = Object.keys(rows[0] ?? {});
  const isAlike = (row: unknown): boolean => isRecord(row) && shared.some((name) => Object.hasOwn(row, name));
  return rows.length > 1 && rows.every(isAlike);
}

interface Place {
  path: string[];
  value: unknown;
  /** Its rows have an expected column. */
  fits: boolean;
}

/** Every place in an object, itself included, where there could be rows. */
function* placesIn(value: Members, expected: readonly string[], path: string[] = []): Generator<Place> {
  const rowsFit = (rows: unknown): boolean => itemsOf(rows).some((row) => holds(row, expected));
  if (isByColumn(value, expected) && (holds(value, expected) || !Object.values(value).some(rowsFit))) {
    yield { path, value, fits: holds(value, expected) };
    if (holds(value, expected)) return;
  } else if (isKeyed(value)) {
    yield { path, value, fits: rowsFit(value) };
    if (rowsFit(value)) return;
  }
  for (const [name, member] of Object.entries(value).slice(0, SAMPLE_ITEMS)) {
    if (Array.isArray(member)) {
      const [first] = member;
      const fits = Array.isArray(first)
        ? namesOne(namesBeside(value) ?? first, expected) || rowsFit(first)
        : rowsFit(member);
      yield { path: [...path, name], value: member, fits };
      const pages = fits || path.length >= MOST_STEPS ? [] : member.slice(0, 3).filter(isRecord);
      if (!pages.some(hasId)) for (const page of pages) yield* placesIn(page, expected, [...path, name, "*"]);
    } else if (isRecord(member) && path.length < MOST_STEPS) yield* placesIn(member, expected, [...path, name]);
  }
}

/** The one place among those that are least deep. */
function theOnly(file: string, places: readonly Place[]): string[] | undefined {
  const depth = places.reduce((least, { path }) => Math.min(least, path.length), Number.POSITIVE_INFINITY);
  const top = new Map(places.filter(({ path }) => path.length === depth).map(({ path }) => [path.join("."), path]));
  const names = [...top.keys()];
  if (names.length < 2) return [...top.values()][0];
  throw new InvalidRequestError(
    `${file} holds several lists: ${names.slice(0, 12).map(quote).join(", ")}\nName the text's column with --column, or the list of rows with --rows-in.`,
  );
}

/** The path to the rows in a file that is one object, or undefined if that is itself the only row. */
export function pathInDocument(
  file: string,
  value: Members,
  expected: readonly string[],
  isLine: boolean,
): string[] | undefined {
  const places = [...placesIn(value, expected)];
  const fitting = places.filter(({ fits }) => fits);
  if (fitting[0]?.path.length === 0) return [];
  if (!holds(value, expected)) {
    if (fitting.length > 0) return theOnly(file, fitting);
    const ofTexts = places.filter(({ value }) => !Array.isArray(value) || value.length > 0);
    const ofRows = ofTexts.filter(({ value }) => !itemsOf(value).every(isScalar));
    const data = places.filter(
      ({ path }) => path.join() === "data" && ("index" in value || "schema" in value || namesBeside(value)),
    );
    const lists = [data, ofRows, ofTexts, places].find(({ length }) => length > 0) ?? [];
    // With no list at all, it may be one row under its key.
    return theOnly(file, lists) ?? (itemsOf(value).every((row) => holds(row, expected)) ? [] : undefined);
  }
  // It has the column itself, which may be the export's own description, or hold all the texts.
  const isOwn = ({ path, value }: Place): boolean =>
    namesOne([path.join(".")], expected) && itemsOf(value).length > 1 && !isConversation(value);
  // One column of a data frame, with names for its rows, looks like one input with members.
  const [only, another] = Object.entries(value);
  if (only && !another && only[0] !== "input") places.push({ path: [only[0]], value: only[1], fits: false });
  const [rival] = [...fitting.filter(({ value }) => !isConversation(value)), ...places.filter(isOwn)];
  if (!rival || isLine) return undefined;
  const path = rival.path.join(".");
  throw new InvalidRequestError(
    `${file} may be one row, or hold its rows in ${quote(path)}\nAdd --rows-in ${path} for those, or --rows-in . for one row.`,
  );
}

/** The path to the rows in each of a file's objects, if those are an API's pages and not rows themselves. */
export function pathInPages(
  file: string,
  values: readonly Members[],
  expected: readonly string[],
): string[] | undefined {
  const isFrame = (value: Members): boolean =>
    isByColumn(value, expected) &&
    Object.values(value).every((column) => isRecord(column) && Object.keys(column).every(isIndex));
  if (values.length > 0 && values.every(isFrame)) return [];
  if (values.some((value) => holds(value, expected) || hasId(value))) return undefined;
  const places = values
    .flatMap((value) => [...placesIn(value, expected)])
    .filter(({ value }) => Array.isArray(value) && !isConversation(value));
  const isWrapper = values.every((value) => Object.keys(value).length === 1);
  const wrapped = isWrapper ? places.filter(({ value }) => itemsOf(value).some(isRecord)) : [];
  const fitting = places.filter(({ fits }) => fits);
  return theOnly(file, fitting) ?? theOnly(file, wrapped);
}

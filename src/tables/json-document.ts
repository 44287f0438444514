import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { FileError } from "../core/errors.js";
import { quote } from "../core/suggest.js";
import { MOST_LEVELS } from "../text/parse-json.js";
import { looseName } from "./columns.js";
import { jsonRow, TOO_DEEP } from "./json-rows.js";
import { MOST_ROW_CHARACTERS, type Row } from "./table.js";
import { textUpTo } from "./text-chunks.js";

/** The error for a file that should be one JSON value. `line` counts from 0, as the parser does. */
export function notJson(name: string, code: ParseErrorCode, line: number): FileError {
  const problem = printParseErrorCode(code)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  return new FileError(`${name} line ${line + 1} is not JSON: ${problem}\nCheck its quotes, commas and brackets.`);
}

interface Span {
  line: number;
  start: number;
  end: number;
}

/** Where the values at the top of a document are: the items of each list, by its member's name, and the whole. */
function spansOf(source: string, name: string): { lists: Map<string, Span[]>; members: string[] } {
  const lists = new Map<string, Span[]>();
  const members: string[] = [];
  const listDepth = source.trimStart().startsWith("[") ? 1 : 2;
  let depth = 0;
  let list: Span[] | undefined;
  const begin = (start: number, length: number, line: number): void => {
    if (depth > MOST_LEVELS) throw new FileError(`${name} line ${line + 1} ${TOO_DEEP}`);
    if (depth === listDepth) list?.push({ line: line + 1, start, end: start + length });
  };
  const end = (offset: number): void => {
    const item = list?.at(-1);
    if (--depth === listDepth && item) item.end = offset + 1;
    if (depth < listDepth) list = undefined;
  };
  visit(
    source,
    {
      onObjectProperty: (member) => void (depth === 1 && members.push(member)),
      onLiteralValue: (_, offset, length, line) => begin(offset, length, line),
      onObjectBegin(offset, length, line) {
        begin(offset, length, line);
        depth++;
      },
      onArrayBegin(offset, length, line) {
        begin(offset, length, line);
        if (++depth !== listDepth) return;
        list = [];
        lists.set(members.at(-1) ?? "", list);
      },
      onObjectEnd: end,
      onArrayEnd: end,
      onError(code, _offset, _length, line) {
        throw notJson(name, code, line);
      },
    },
    { disallowComments: true },
  );
  return { lists, members };
}

/** The rows of one JSON value: an array, an object that holds one, such as `{"tickets": […]}`, or a single row. */
export async function* jsonDocumentRows(
  chunks: AsyncIterable<string>,
  name: string,
  expected: readonly string[],
): AsyncGenerator<Row> {
  const source = await textUpTo(MOST_ROW_CHARACTERS, chunks);
  if (source.length > MOST_ROW_CHARACTERS) {
    throw new FileError(
      `${name} is over the limit of ${MOST_ROW_CHARACTERS / 2 ** 20} MiB for JSON\nSave it as JSONL, which has no limit.`,
    );
  }
  const { lists, members } = spansOf(source, name);
  const isRow = members.some((member) => expected.map(looseName).includes(looseName(member)));
  const all = isRow ? [] : [...lists];
  const ofObjects = all.filter(([, items]) => source[items[0]?.start ?? -1] === "{");
  const found = ofObjects.length > 0 ? ofObjects : all;
  if (found.length > 1) {
    const names = found.map(([member]) => quote(member)).join(", ");
    throw new FileError(`${name} holds several lists: ${names}\nSave the one with the rows as a file of its own.`);
  }
  for (const { line, start, end } of found[0]?.[1] ?? [{ line: 1, start: 0, end: source.length }]) {
    // JSON has no line break inside a string, so this changes no value.
    const json = source.slice(start, end).replace(/[\r\n]\s*/g, "");
    yield jsonRow(line, json.trim());
  }
}

// JSON text as values, each kept as it was written, since parsing rounds long numbers.
import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { FileError, messageOf } from "../core/errors.js";
import { MOST_LEVELS } from "../text/parse-json.js";
import { MOST_ROW_CHARACTERS } from "./table.js";
import { textUpTo } from "./text-chunks.js";

export interface Written {
  /** Where it starts in the file, from 1. */
  line: number;
  json: string;
}

/** An item of a list, which is named by its index, or a member of an object. */
export interface Part extends Written {
  name: string;
}

export interface Parsed extends Written {
  value?: unknown;
  /** Why there is no value, as a row's `problem` says it. */
  problem?: string;
  /** It is an item of a list, or a line of several, rather than a document of its own. */
  isItem?: boolean;
}

export const TOO_DEEP = `is nested over ${MOST_LEVELS} levels deep\nLook there for brackets that are not closed.`;

/** The error for a file that should be JSON. `line` counts from 0, as the parser does. */
export function notJson(name: string, code: ParseErrorCode, line: number): FileError {
  const problem = printParseErrorCode(code)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  return new FileError(`${name} line ${line + 1} is not JSON: ${problem}\nCheck its quotes, commas and brackets.`);
}

const isDeeper = (levels: number, value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((member) => isDeeper(levels - 1, member)));

export function parsed({ line, json }: Written, isItem = true): Parsed {
  try {
    const value: unknown = JSON.parse(json);
    const isTooDeep = json.length > 2 * MOST_LEVELS && isDeeper(MOST_LEVELS, value);
    return isTooDeep ? { line, json, isItem, problem: TOO_DEEP } : { line, json, isItem, value };
  } catch (error) {
    const problem = `is not JSON: ${messageOf(error)}\nMend or remove it: each line holds one whole JSON object.`;
    return { line, json, isItem, problem };
  }
}

/** The parts of the list or object with which a text starts, and the text after it. */
export function split({ line: top, json }: Written, name = ""): { parts: Part[]; rest?: Written } {
  const parts: Part[] = [];
  let [depth, start] = [0, 0];
  let member: string | undefined;
  let rest: Written | undefined;
  const begin = (offset: number, length: number, line: number): void => {
    if (depth > MOST_LEVELS) throw new FileError(`${name} line ${top + line} ${TOO_DEEP}`);
    if (depth !== 1) return;
    start = offset;
    parts.push({ name: member ?? `${parts.length}`, line: top + line, json: json.slice(offset, offset + length) });
  };
  const open = (offset: number, length: number, line: number): void => {
    begin(offset, length, line);
    depth++;
  };
  const close = (offset: number): void => {
    const part = parts.at(-1);
    if (--depth === 1 && part) part.json = json.slice(start, offset + 1);
  };
  visit(
    json,
    {
      onObjectProperty(property) {
        if (depth === 1) member = property;
      },
      onLiteralValue: (_, offset, length, line) => begin(offset, length, line),
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onError(code, offset, _length, line) {
        // A file that was appended to this one may bring its byte-order mark.
        const after = json.slice(offset).replace(/^\ufeff/, "");
        if (depth > 0 || !/^[[{]/.test(after) || offset === 0) throw notJson(name, code, top + line - 1);
        rest = { line: top + line, json: after };
      },
    },
    { disallowComments: true },
  );
  return { parts, rest };
}

/** The documents in a text, one after another, as an API's pages are saved. A list gives its items. */
function* documents(text: Written, name: string): Generator<Parsed> {
  for (let next: Written | undefined = text; next; ) {
    const { parts, rest } = split(next, name);
    if (/^\s*\[/.test(next.json)) for (const part of parts) yield parsed(part);
    else
      yield parsed(
        { line: next.line, json: next.json.slice(0, next.json.length - (rest?.json.length ?? 0)).trim() },
        false,
      );
    next = rest;
  }
}

export async function* jsonValues(chunks: AsyncIterable<string>, name: string): AsyncGenerator<Parsed> {
  const json = await textUpTo(MOST_ROW_CHARACTERS, chunks);
  if (json.length > MOST_ROW_CHARACTERS) {
    throw new FileError(
      `${name} is over the limit of ${MOST_ROW_CHARACTERS / 2 ** 20} MiB for JSON\nSave it as JSONL, which has no limit.`,
    );
  }
  const top = json.search(/\S/);
  yield* documents({ line: json.slice(0, top).split("\n").length, json: json.slice(top) }, name);
}

/** A line's value, or its several, where files with no last line end were joined. */
function valuesOn(line: number, text: string): Parsed[] {
  // Trimming also drops a CR, and the byte-order mark of a file that was appended to this one.
  const json = text.trim();
  if (json === "") return [];
  const whole = parsed({ line, json });
  try {
    return whole.problem && whole.problem !== TOO_DEEP ? [...documents(whole, "")] : [whole];
  } catch {
    return [whole];
  }
}

export async function* jsonLines(chunks: AsyncIterable<string>, name: string): AsyncGenerator<Parsed> {
  let unfinished = "";
  let line = 1;
  for await (const chunk of chunks) {
    const pieces = chunk.split("\n");
    const last = pieces.pop() ?? "";
    for (const piece of pieces) {
      for (const value of valuesOn(line++, unfinished + piece)) yield value;
      unfinished = "";
    }
    unfinished += last;
    if (unfinished.length > MOST_ROW_CHARACTERS) {
      throw new FileError(`${name} line ${line} is over ${MOST_ROW_CHARACTERS / 2 ** 20} MiB\nGive one row a line.`);
    }
  }
  yield* valuesOn(line, unfinished);
}

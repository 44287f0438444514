// An input as the adapter was trained to see it. `training/reader/rows.py` does the same.
import { isRecord } from "../../../core/records.js";
import type { TextTokenizer } from "../engine/tokenizer.js";
import { MOST_TOKENS } from "../windows.js";

/** JSON as `parent key: value` lines. A chat message takes one line, under its role. */
function* lines(value: unknown, path: string): Generator<[path: string, text: string]> {
  if (Array.isArray(value) && value.length > 0) for (const item of value) yield* lines(item, path);
  else if (isRecord(value)) for (const [key, member] of membersOf(value)) yield* lines(member, pathTo(path, key));
  else yield [path, typeof value === "string" ? value : JSON.stringify(value)];
}

const pathTo = (path: string, key: string): string => `${path} ${key.replace(/\s+/g, " ")}`.trim();

function membersOf(record: Record<string, unknown>): [string, unknown][] {
  const members = Object.entries(record);
  const isMessage = members.length === 2 && typeof record.role === "string" && "content" in record;
  return isMessage ? [[String(record.role), record.content]] : members;
}

export interface InputText {
  /** The tokens of each member of an object; of any other input, all together. */
  members: number[][];
  /** The values that were read, without their keys. */
  values: string[];
  /** Whether there was more than `MOST_TOKENS`. */
  cut: boolean;
}

export function textOf(input: unknown, encode: TextTokenizer["encode"]): InputText {
  const text: InputText = { members: [], values: [], cut: false };
  let budget = MOST_TOKENS;
  for (const [key, member] of isRecord(input) ? membersOf(input) : [["", input] as const]) {
    const own: number[] = [];
    for (const [path, value] of lines(member, pathTo("", key))) {
      const { ids, unread } = encode(path ? `${path}: ${value}` : value, budget);
      for (const id of ids) own.push(id);
      budget -= ids.length;
      text.values.push(value.slice(0, Math.max(0, value.length - unread)));
      text.cut = unread > 0;
      if (text.cut) break;
    }
    if (own.length > 0) text.members.push(own);
    if (text.cut) break;
  }
  return text;
}

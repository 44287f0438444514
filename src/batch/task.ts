import { hash } from "node:crypto";
import { checkInput } from "../core/check-input.js";
import { messageOf } from "../core/errors.js";
import type { Input } from "../core/questions.js";
import { inputOf } from "../tables/input-columns.js";
import type { Row } from "../tables/table.js";

/** One text to ask about. Rows with equal texts have the same task. */
export interface Task {
  /** Stored progress is filed under this, so how it is made cannot change. */
  key: string;
  input: Input;
  characters: number;
}

/** 132 bits of a text's SHA-256. */
export const digestOf = (text: string): string => hash("sha256", text, "base64url").slice(0, 22);

/** What a row asks, or why it cannot be asked. */
export function taskOf(row: Row, columns: readonly string[]): Task | { error: string } {
  if (row.problem) return { error: `line ${row.line} ${row.problem}` };
  const input = inputOf(row, columns);
  try {
    checkInput(input);
  } catch (error) {
    return { error: messageOf(error) };
  }
  const json = JSON.stringify(input);
  return { key: digestOf(json), input, characters: json.length };
}

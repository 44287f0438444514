import type { Input } from "../core/questions.js";
import { inputText } from "./input-text.js";

/** The start of a text, on one line. */
export function oneLine(input: Input, length: number): string {
  const text = inputText(input)
    .trimStart()
    .slice(0, 20 * length)
    .replace(/\s+/g, " ");
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

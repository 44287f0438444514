import { inputText } from "../core/input-text.js";
import type { Input, Outcome } from "../core/questions.js";

/** An outcome as people say it. A level is known by its text where that is at hand. */
export function outcomeText(outcome: Outcome, levels?: readonly string[]): string {
  if (typeof outcome === "boolean") return outcome ? "yes" : "no";
  return levels?.[Number(outcome)] ?? String(outcome);
}

/** The start of a text, on one line. */
export function oneLine(input: Input, length: number): string {
  const text = inputText(input)
    .trimStart()
    .slice(0, 20 * length)
    .replace(/\s+/g, " ");
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

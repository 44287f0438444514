// Numbers, outcomes and texts as messages and reports put them.
import { type Input, NO_TAGS, type Outcome } from "../core/questions.js";
import { inputText } from "./input-text.js";

export const grouped = (count: number): string => count.toLocaleString("en");

/** A number with its noun: "1 row", "1,200 rows". */
export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share: number, decimals = 0): string => `${(share * 100).toFixed(decimals)}%`;

export const dollars = (cost: number): string =>
  `$${cost > 0 && cost < 0.01 ? cost.toLocaleString("en", { maximumSignificantDigits: 2 }) : cost.toFixed(2)}`;

/** An outcome as people say it. A level is known by its text where that is at hand. */
export function outcomeText(outcome: Outcome, levels?: readonly string[]): string {
  if (typeof outcome === "boolean") return outcome ? "yes" : "no";
  if (typeof outcome === "object")
    return outcome.join(outcome.some((tag) => tag.includes(",")) ? "; " : ", ") || NO_TAGS;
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

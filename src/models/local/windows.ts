// Long input: how much of it is read, and in which stretches.
import { DecisionModelError } from "../../core/errors.js";
import { grouped } from "../../text/wording.js";
import type { Tokens } from "./engine/tokenizer.js";

export const MOST_TOKENS = 32_000;
const OVERLAP = 48;
const PASSAGE_WORDS = 64;

export function inputTooLong(limit: number): DecisionModelError {
  return new DecisionModelError(
    `the input is longer than the ${grouped(limit)} tokens that this model reads\nSplit it, or answer from its start alone with truncate: true, or --truncate.`,
    { kind: "invalid_request", truncatable: true },
  );
}

/** Overlapping spans of about equal length, none over `size`, that together cover `length` tokens. */
export function spansOf(length: number, size: number): [from: number, to: number][] {
  const count = Math.max(1, Math.ceil((length - OVERLAP) / (size - OVERLAP)));
  const step = Math.ceil((length - OVERLAP) / count);
  return Array.from({ length: count }, (_, index) => [index * step, (index + 1) * step + OVERLAP]);
}

/** A stretch of the input that a network can take at once. */
export interface Window {
  ids: number[];
  text: string;
}

export const windowsOf = (text: string, { ids, starts, unread }: Tokens, size: number): Window[] =>
  spansOf(ids.length, size).map(([from, to]) => ({
    ids: ids.slice(from, to),
    text: text.slice(starts[from], starts[to] ?? text.length - unread),
  }));

/** A text in passages of about equal length, short enough for the embedder to see what each is about. */
export function passagesOf(text: string): string[] {
  const words = text.trim().split(/\s+/);
  const count = Math.ceil(words.length / PASSAGE_WORDS);
  const edge = (index: number): number => Math.round((index * words.length) / count);
  return Array.from({ length: count }, (_, index) => words.slice(edge(index), edge(index + 1)).join(" "));
}

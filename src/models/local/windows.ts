import type { Tokens } from "./engine/tokenizer.js";

/** How many tokens of an input are read. */
export const READING_BUDGET = 4096;
const OVERLAP = 48;
const PASSAGE_WORDS = 64;

/** A stretch of the input that the reader can take at once. */
export interface Window {
  ids: number[];
  text: string;
}

/** Overlapping windows of about equal length, none over `size` tokens, that together hold all the tokens. */
export function windowsOf(text: string, { ids, starts, unread }: Tokens, size: number): Window[] {
  const count = Math.max(1, Math.ceil((ids.length - OVERLAP) / (size - OVERLAP)));
  const step = Math.ceil((ids.length - OVERLAP) / count);
  return Array.from({ length: count }, (_, index) => {
    const [from, to] = [index * step, (index + 1) * step + OVERLAP];
    return { ids: ids.slice(from, to), text: text.slice(starts[from], starts[to] ?? text.length - unread) };
  });
}

/** A text in passages of about equal length, short enough for the embedder to see what each is about. */
export function passagesOf(text: string): string[] {
  const words = text.trim().split(/\s+/);
  const count = Math.ceil(words.length / PASSAGE_WORDS);
  const edge = (index: number): number => Math.round((index * words.length) / count);
  return Array.from({ length: count }, (_, index) => words.slice(edge(index), edge(index + 1)).join(" "));
}

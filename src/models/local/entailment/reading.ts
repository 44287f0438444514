import type { DecisionRequest } from "../../../core/model.js";
import { inputText } from "../../../text/input-text.js";
import type { Reading } from "../protocol.js";

/** More than the embedder reads of a text. */
const PART_CHARACTERS = 2000;

export function readingOf({ input, questions }: DecisionRequest): Reading {
  const [a, b, ...more]: unknown[] = typeof input === "string" ? [] : Object.values(input);
  const isPair = typeof a === "string" && typeof b === "string" && more.length === 0;
  return {
    text: inputText(input),
    parts: isPair ? [a.slice(0, PART_CHARACTERS), b.slice(0, PART_CHARACTERS)] : undefined,
    questions: Object.entries(questions),
  };
}

import { InvalidRequestError, messageOf } from "./errors.js";
import { LIMITS } from "./limits.js";
import type { Input } from "./questions.js";

const FIX = "Give the text to judge, or a JSON object or array.";

function checkNesting(value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > LIMITS.inputDepth) {
    throw new InvalidRequestError(
      `input is circular, or nested deeper than the limit of ${LIMITS.inputDepth} levels\nGive only the part to judge.`,
    );
  }
  if ("toJSON" in value) return;
  for (const member of Object.values(value)) checkNesting(member, depth + 1);
}

function serialised(input: unknown): string {
  if (typeof input === "string") return input;
  if (typeof input !== "object" || input === null) {
    const found = input === undefined ? "missing" : input === null ? "null" : `a ${typeof input}`;
    throw new InvalidRequestError(`input is ${found}\n${FIX}`);
  }
  if (ArrayBuffer.isView(input)) throw new InvalidRequestError("input is bytes\nDecode it to a string first.");
  checkNesting(input, 1);
  try {
    const json = JSON.stringify(input) ?? "";
    return json === "{}" || json === "[]" ? "" : json;
  } catch (error) {
    throw new InvalidRequestError(`input is not JSON: ${messageOf(error)}\n${FIX}`);
  }
}

/** Throws `InvalidRequestError` unless `input` is text or JSON that holds something and is within the limits. */
export function checkInput(input: unknown): asserts input is Input {
  const text = serialised(input);
  if (text.length > LIMITS.inputBytes || Buffer.byteLength(text) > LIMITS.inputBytes) {
    throw new InvalidRequestError(
      `input is over the limit of ${LIMITS.inputBytes / 2 ** 20} MiB\nGive the part that matters, or ask about it in pieces.`,
    );
  }
  if (text.trim() === "") throw new InvalidRequestError(`input is empty\n${FIX}`);
}

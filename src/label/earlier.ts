import { InvalidRequestError } from "../core/errors.js";
import type { Outcome, Question } from "../core/questions.js";
import { type NamedQuestion, Renames } from "../tables/renames.js";

/** What `read` makes of a label, unless it refuses it. */
export function ifValid<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InvalidRequestError) return undefined;
    throw error;
  }
}

/** A label of an earlier wording as one of the question that it is now, if that still has such an answer. */
export const carriedOver = (
  value: Outcome,
  from: Question,
  to: NamedQuestion,
  renames = new Renames(),
): Outcome | undefined => ifValid(() => renames.carry(from, value, to, ""));

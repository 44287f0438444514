import { checkMembers } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import type { Outcome } from "../core/questions.js";
import { isRecord } from "../core/records.js";

export interface LabelOptions {
  /** The question's name. It may be left out when the decision has only one. */
  question?: string;
  /** Who or what says so, such as `"agent"` or `"refund-issued"`. By default `"code"`. */
  source?: string;
  /** Whether the decision was picked at random, whatever its answer was. Only such labels may certify a threshold. */
  random?: boolean;
}

export interface Labelled {
  /** The decision's whole id. */
  id: string;
  question: string;
  /** What is now recorded; null when the label was removed. */
  label: { value: Outcome; source: string; random: boolean; time: string } | null;
  /** Whether the model had said the same; null without a label or an answer. */
  correct: boolean | null;
}

const TYPES = { question: "string", source: "string", random: "boolean" };

function checkCall(id: unknown, value: unknown, options: unknown): void {
  const usage = "Call label(result.id, value, { question, source, random }).";
  if (typeof id !== "string") throw new InvalidRequestError(`label() needs a decision's id\n${usage}`);
  if (value !== null && !["boolean", "string", "number"].includes(typeof value)) {
    throw new InvalidRequestError(`label() needs a boolean, an option's name or a level\n${usage}`);
  }
  if (!isRecord(options)) throw new InvalidRequestError(`the options of label() are not an object\n${usage}`);
  checkMembers(options, Object.keys(TYPES), "the options of label()");
  for (const [name, type] of Object.entries(TYPES)) {
    if (options[name] !== undefined && typeof options[name] !== type) {
      throw new InvalidRequestError(`"${name}" of label() is not a ${type}\n${usage}`);
    }
  }
}

/**
 * Records the truth for one question of a decision in the journal: a boolean, an option's name, or a level's index or
 * text. It replaces an earlier label, and null removes one.
 * @example await label(result.id, "refund", { question: "team", source: "agent" });
 */
export async function label(id: string, value: Outcome | null, options: LabelOptions = {}): Promise<Labelled> {
  checkCall(id, value, options);
  const { storeLabel } = await import("./store-label.js");
  return storeLabel(id, value, options);
}

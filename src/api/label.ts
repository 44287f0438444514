import { outcomeOf } from "../core/answers.js";
import { checkMembers } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import { type Outcome, sameOutcome } from "../core/questions.js";
import { own } from "../core/records.js";
import type { Item, Label } from "../journal/entry.js";
import { readLabel } from "../tables/labels.js";

export interface LabelOptions {
  /** The question's name. It may be left out when the decision has only one. */
  question?: string;
  /** Who or what says so, such as `"agent"` or `"refund-issued"`. By default `"code"`. */
  source?: string;
  /** Whether the decision was picked at random, whatever its answer was. Only such labels may certify a threshold. */
  random?: boolean;
  /** The number of a score's lowest level. By default 0, but among levels such as "1" to "5", 4 is the level "4". */
  levelsFrom?: number;
}

export interface Labelled {
  /** The decision's whole id. */
  id: string;
  question: string;
  /** What is now recorded; null when the label was removed. */
  label: Label | null;
  /** A score's levels, of which the label's `value` is an index. */
  levels?: readonly string[];
  /** Whether the model had said the same; null without a label or an answer. */
  correct: boolean | null;
}

const TYPES = { question: "string", source: "string", random: "boolean", levelsFrom: "number" };

function checkCall(id: unknown, value: unknown, options: LabelOptions): void {
  const usage = "Call label(result.id, value, { question, source, random }).";
  if (typeof id !== "string") throw new InvalidRequestError(`label() needs a decision's id\n${usage}`);
  const isList = Array.isArray(value) && value.every((tag) => typeof tag === "string");
  if (value !== null && !isList && !["boolean", "string", "number"].includes(typeof value)) {
    throw new InvalidRequestError(`label() needs a boolean, an option's name, a level or a list of tags\n${usage}`);
  }
  checkMembers(options, Object.keys(TYPES), "the last argument of label()");
  for (const [name, given] of Object.entries(options)) {
    if (given !== undefined && typeof given !== own(TYPES, name)) {
      throw new InvalidRequestError(`"${name}" of label() is not a ${own(TYPES, name)}\n${usage}`);
    }
  }
}

/**
 * Records the truth for one question of a decision in the journal: a boolean, an option's name, a level's text or
 * number, or a list of tags. It replaces an earlier label, and null removes one.
 * @example await label(result.id, "refund", { question: "team", source: "agent" });
 */
export async function label(id: string, value: Outcome | null, options: LabelOptions = {}): Promise<Labelled> {
  checkCall(id, value, options);
  const { source = "code", random, levelsFrom } = options;
  const labelFor = (item: Item): Label => ({
    value: readLabel(
      item.question,
      typeof value === "object" ? value : String(value),
      `decision ${item.id}`,
      levelsFrom,
    ).outcome,
    source,
    // Correcting a label does not change how the decision was picked.
    random: random ?? item.label?.random ?? false,
    time: new Date().toISOString(),
  });
  const { relabel } = await import("../journal/labels.js");
  const item = await relabel(id, options.question, value === null ? () => undefined : labelFor);
  const correct =
    item.label && item.answer.type !== "refusal" ? sameOutcome(outcomeOf(item.answer), item.label.value) : null;
  return {
    id: item.id,
    question: item.name,
    label: item.label ?? null,
    correct,
    ...(item.question.type === "score" && { levels: item.question.levels }),
  };
}

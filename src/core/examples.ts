import type { ChoiceQuestion, Question } from "./questions.js";
import { mapValues, own } from "./records.js";

/** An option's examples, each once and sorted, so that the order in which they were given has no say. */
export const examplesOf = ({ examples = {} }: ChoiceQuestion, name: string): string[] =>
  [...new Set(own(examples, name))].sort();

/** A text that is the same for two questions with the same examples, and empty for one that has none. */
export function examplesKey(question: Question): string {
  if (question.type !== "choice") return "";
  const all = Object.keys(question.options)
    .sort()
    .map((name) => examplesOf(question, name));
  return all.some((texts) => texts.length > 0) ? JSON.stringify(all) : "";
}

export function withoutExamples<Q extends Question>(question: Q): Q {
  const rest = { ...question };
  if (rest.type === "choice") delete rest.examples;
  return rest;
}

/** The options with their examples in their descriptions, for a model that has no other place for them. */
export const describedOptions = (question: ChoiceQuestion): ChoiceQuestion["options"] =>
  mapValues(question.options, (description, name) => {
    const quoted = examplesOf(question, name).map((text) => JSON.stringify(text));
    if (quoted.length === 0) return description;
    return `${description === null ? "" : `${description}\n`}Examples: ${quoted.join(", ")}`;
  });

// A latest message in which nothing is found may be about something else, or may go on from what it quotes, and no
// wording tells which. So the rest is read too, and where that finds something else, the answer is unsure.
import { choiceConfidence, topIndex } from "../../core/confidence.js";
import { catchAllOf, outcomesOf, predicate, type Question } from "../../core/questions.js";
import { softmax } from "../../core/softmax.js";
import { quote } from "../../core/suggest.js";
import { flattened, isFlat } from "./reader/distribution.js";

/** The confidence at which the latest message decides, and that up to which it says nothing. */
const [DECIDES, SAYS_NOTHING] = [0.5, 0.1];
export const LEAST_PROBABILITY = 1e-9;

/** Whether nothing was found: a no, no tags, or the catch-all. */
export function isBlank(question: Question, distribution: readonly number[]): boolean {
  if (question.type === "tags") return distribution.every((p) => p < 0.5);
  const top = outcomesOf(question)[topIndex(distribution)];
  return top === (question.type === "choice" ? catchAllOf(question) : false);
}

/** Whether the latest message leaves a question open. Any text has a level, so a score is never open. */
export const isOpen = (question: Question, latest: readonly number[]): boolean =>
  question.type !== "score" &&
  (isBlank(question, latest) || (question.type !== "tags" && choiceConfidence(latest) < DECIDES));

/** The unsure answer to an open question, if the reading with the rest finds another than the latest message did. */
export function doubted(question: Question, latest: readonly number[], rest: readonly number[]): number[] | undefined {
  if (question.type === "tags") {
    const sides = (p = 0): number[] => [1 - p, p];
    const each = latest.map((p, tag) => doubted(predicate(question.instructions), sides(p), sides(rest[tag])));
    return each.some(Boolean) ? latest.map((p, tag) => each[tag]?.[1] ?? p) : undefined;
  }
  if (isFlat(rest) || isBlank(question, rest) || topIndex(rest) === topIndex(latest)) return undefined;
  const leaning = choiceConfidence(latest) <= SAYS_NOTHING ? rest : latest;
  return softmax(flattened(leaning.map((p) => Math.log(p + LEAST_PROBABILITY))));
}

export const doubtAbout = (model: string, name: string): string =>
  `${model} is unsure of ${quote(name)}: the latest message does not decide it, and the rest points to another answer`;

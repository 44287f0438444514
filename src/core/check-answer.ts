import { type Answer, choiceAnswer, predicateAnswer, type Refusal, scoreAnswer, tagsAnswer } from "./answers.js";
import { DecisionModelError } from "./errors.js";
import type { Question } from "./questions.js";
import { isRecord, own } from "./records.js";
import { quote } from "./suggest.js";

const isProbability = (value: unknown): value is number => typeof value === "number" && value >= 0 && value <= 1;

const isDistribution = (values: unknown[]): values is number[] =>
  values.every(isProbability) && values.some((p) => p > 0);

function rebuilt(question: Question, answer: Record<string, unknown>): Answer | string {
  const { probability, probabilities, choice, score } = answer;
  if (question.type === "predicate") {
    return isProbability(probability) ? predicateAnswer(probability) : "a probability outside 0..1";
  }
  if (question.type === "score") {
    const whole = Array.isArray(probabilities) && probabilities.length === question.levels.length;
    if (!whole || !isDistribution(probabilities)) return "no probability from 0 to 1 for each level";
    const inRange = typeof score === "number" && score >= 0 && score <= probabilities.length - 1;
    return { ...scoreAnswer(question.levels, probabilities), ...(inRange && { score }) };
  }
  if (question.type === "tags") {
    const names = Object.keys(question.options);
    const given = isRecord(probabilities) ? probabilities : {};
    const stray = Object.keys(given).find((name) => !Object.hasOwn(question.options, name));
    if (stray !== undefined) return `the tag ${quote(stray)}, which was never offered`;
    const each = names.map((name) => own(given, name));
    return each.every(isProbability) ? tagsAnswer(names, each) : "no probability from 0 to 1 for each tag";
  }
  if (typeof choice !== "string" || !isRecord(probabilities)) return "no choice with probabilities";
  const stray = [choice, ...Object.keys(probabilities)].find((name) => !Object.hasOwn(question.options, name));
  if (stray !== undefined) return `the option ${quote(stray)}, which was never offered`;
  const names = Object.keys(question.options);
  const distribution = names.map((name) => own(probabilities, name) ?? 0);
  return isDistribution(distribution)
    ? choiceAnswer(names, distribution, choice)
    : "probabilities outside 0..1, or none";
}

/** A model's answer, checked against its question and given sayso's own `confidence`. Anyone may write a model. */
export function checkAnswer(model: string, name: string, question: Question, answer: unknown): Answer | Refusal {
  if (isRecord(answer) && answer.type === "refusal") return { type: "refusal" };
  const checked = isRecord(answer) && answer.type === question.type ? rebuilt(question, answer) : `no ${question.type}`;
  if (typeof checked !== "string") return checked;
  throw new DecisionModelError(`${model} answered question ${quote(name)} with ${checked}`, {
    kind: "invalid_reply",
    uncertain: true,
  });
}

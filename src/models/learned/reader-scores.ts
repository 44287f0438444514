import { probabilityOfOutcome } from "../../core/answers.js";
import { DecisionModelError } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";
import { type Input, outcomesOf, type Question } from "../../core/questions.js";

const LEAST_PROBABILITY = 1e-6;

/** The log-probability that the embedded model gives each outcome with no labels, and what it warned of. */
export async function readerScores(
  reader: DecisionModel,
  input: Input,
  question: Question,
  signal: AbortSignal | undefined,
): Promise<{ scores: Float32Array; warnings: string[] }> {
  const { answers, warnings } = await reader.decide({ input, questions: { answer: question } }, { signal });
  const { answer } = answers;
  if (!answer || answer.type === "refusal")
    throw new DecisionModelError(`${reader.id} gave no answer`, { kind: "refused" });
  const scoreOf = (outcome: string | number | boolean): number =>
    Math.log(Math.max(LEAST_PROBABILITY, probabilityOfOutcome(answer, outcome)));
  return { scores: Float32Array.from(outcomesOf(question), scoreOf), warnings };
}

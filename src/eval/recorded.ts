import type { Answer } from "../core/answers.js";
import { checkAnswer } from "../core/check-answer.js";
import { DecisionModelError } from "../core/errors.js";
import type { Question } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import type { Mark } from "../stats/marks.js";
import { type Metrics, metricsOf } from "../stats/metrics.js";

const SURE = 0.9;

export interface Side extends Metrics {
  /** The share of answers whose top probability is 0.9 or more, and the accuracy of those. */
  sure: { share: number; accuracy: number | null };
}

/** Another model's recorded answers, and ours on the same rows. */
export interface Comparison extends Side {
  ours: Side;
}

/** A recorded answer, which may give only its top option's probability. Undefined if it does not fit the question. */
export function recordedAnswer(question: Question, recorded: unknown): Answer | undefined {
  try {
    const answer = checkAnswer(
      "recorded",
      "answer",
      question,
      isRecord(recorded) && { type: question.type, ...recorded },
    );
    return answer.type === "refusal" ? undefined : answer;
  } catch (error) {
    if (error instanceof DecisionModelError) return undefined;
    throw error;
  }
}

function sideOf(marks: readonly Mark[]): Side {
  const sure = marks.filter(({ probability }) => probability >= SURE - 1e-9);
  const accuracy = sure.length > 0 ? sure.filter(({ correct }) => correct).length / sure.length : null;
  return { ...metricsOf(marks), sure: { share: sure.length / marks.length, accuracy } };
}

export function compare(pairs: readonly { theirs: Mark; ours: Mark }[]): Comparison {
  return { ...sideOf(pairs.map(({ theirs }) => theirs)), ours: sideOf(pairs.map(({ ours }) => ours)) };
}

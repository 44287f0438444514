import { type Answer, outcomeOf, probabilityOfOutcome } from "../core/answers.js";
import { type Outcome, sameOutcome } from "../core/questions.js";
import type { Graded } from "./cuts.js";

/** An answer, and the truth. */
export interface Judged {
  answer: Answer;
  label: Outcome;
}

/** All that the metrics need of a judged answer. It does not grow with the number of options. */
export interface Mark extends Graded {
  type: Answer["type"];
  said: Outcome;
  /** The probability that the model gave to what it said. */
  probability: number;
  label: Outcome;
  /** For a score, how far its mean level is from the label. */
  levelError?: number;
}

export function markOf({ answer, label }: Judged): Mark {
  const said = outcomeOf(answer);
  return {
    type: answer.type,
    said,
    probability: probabilityOfOutcome(answer, said),
    confidence: answer.confidence,
    label,
    correct: sameOutcome(said, label),
    ...(answer.type === "score" && { levelError: Math.abs(answer.score - Number(label)) }),
  };
}

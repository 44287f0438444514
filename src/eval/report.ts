import type { Usage } from "../core/model.js";
import type { Outcome, Question } from "../core/questions.js";
import type { Recurring } from "../run/tally.js";
import type { Certificate } from "../stats/certify.js";
import type { AtThreshold, Confusion, Metrics, ReliabilityBin } from "../stats/metrics.js";
import type { Comparison } from "./recorded.js";

/** Which question a figure is about. */
export interface Asked {
  name: string;
  type: Question["type"];
  /** The start of its wording. */
  instructions: string;
  levels?: readonly string[];
}

export interface Mistake {
  line: number;
  id?: string;
  /** The start of the text. */
  input: string;
  question: Asked;
  label: Outcome;
  said: Outcome;
  probability: number;
}

export interface QuestionReport extends Asked, Metrics {
  certificate?: Certificate;
}

/** How a model did on labelled rows. The metrics are of the rows that it answered, and `rows` counts those. */
export interface Report extends Metrics {
  refused: number;
  failed: number;
  /** How many answers each model gave. */
  models: Record<string, number>;
  /** The answers that came with a certified bound, as a cascade's own do. */
  certifiedAnswers?: Metrics;
  thresholds: AtThreshold[];
  reliability: ReliabilityBin[];
  /** For all the rows together. */
  certificate?: Certificate;
  /** Set where the questions are of several types. */
  types?: Partial<Record<Question["type"], Metrics>>;
  questions: QuestionReport[];
  confusions: (Confusion & { question: Asked })[];
  /** The wrong answers that the model was surest of. */
  mistakes: Mistake[];
  recorded: Record<string, Comparison>;
  usage: Usage;
  failures: Recurring[];
  warnings: Recurring[];
}

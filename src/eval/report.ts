import type { Usage } from "../core/model.js";
import type { Outcome, Question } from "../core/questions.js";
import type { Recurring } from "../run/tally.js";
import type { Certificate } from "../stats/certify.js";
import type { AtThreshold, Confusion, Metrics, ReliabilityBin } from "../stats/metrics.js";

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

export interface Side extends Metrics {
  /** The share of answers whose top probability is 0.9 or more, and the accuracy of those. */
  sure: { share: number; accuracy: number | null };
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
  questions: (Asked & Metrics & { certificate?: Certificate })[];
  confusions: (Confusion & { question: Asked })[];
  /** The wrong answers that the model was surest of. */
  mistakes: Mistake[];
  /** Other models' recorded answers, and ours on the same rows. */
  recorded: Record<string, Side & { ours: Side }>;
  usage: Usage;
  failures: Recurring[];
  warnings: Recurring[];
}

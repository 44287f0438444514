import type { Usage } from "../core/model.js";
import type { Outcome, Question } from "../core/questions.js";
import type { Recurring } from "../run/tally.js";
import type { Certificate } from "../stats/certify.js";
import type { AtThreshold, Confusion, Metrics, OutcomeMetrics, ReliabilityBin, TagsF1 } from "../stats/metrics.js";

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

/** A row to which two models gave different answers. Null is a refusal or a failure. */
export interface Change extends Omit<Mistake, "said" | "probability"> {
  was: Outcome | null;
  now: Outcome | null;
}

/** A model against a baseline, on the same rows. Refusals and the model's own failures count as wrong. */
export interface Comparison {
  model: string;
  rows: number;
  /** The baseline's. */
  accuracy: number;
  /** The rows that only the model got right, and those that only the baseline did. */
  fixed: number;
  broken: number;
  /** The chance of so many broken rows, were the model as good as the baseline. */
  pValue: number;
  /** Whether that chance is at most 5%. */
  worse: boolean;
  changed: number;
  /** The first of them, broken ones first. */
  changes: Change[];
  /** The rows that either model was made from, which flatter it. */
  seen: number;
  /** Of the baseline. Those rows are not compared. */
  failures: Recurring[];
}

/** How a model did on labelled rows. The metrics are of the rows that it answered, and `rows` counts those. */
export interface Report extends Metrics {
  refused: number;
  failed: number;
  /** How many of the rows were picked at random. */
  random: number;
  /** How many of those have a text that the model was made from. */
  seen: number;
  /** How many answers each model gave. */
  models: Record<string, number>;
  /** The answers that came with a certified bound, as a cascade's own do. */
  certifiedAnswers?: Metrics;
  thresholds: AtThreshold[];
  reliability: ReliabilityBin[];
  /** For all the rows together, which are certified only if they are of one question. */
  certificate?: Certificate;
  /** Set where the questions are of several types. */
  types?: Partial<Record<Question["type"], Metrics>>;
  questions: (Asked & Metrics & { options: OutcomeMetrics[]; f1?: TagsF1; certificate?: Certificate })[];
  confusions: (Confusion & { question: Asked })[];
  /** The wrong answers that the model was surest of. */
  mistakes: Mistake[];
  /** Other models' recorded answers, and ours on the same rows. */
  recorded: Record<string, Side & { ours: Side }>;
  baseline?: Comparison;
  usage: Usage;
  failures: Recurring[];
  warnings: Recurring[];
}

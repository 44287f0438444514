// Each kind of feature is learned by itself, and gives logits that are blended later.
import { type Centroids, meanOf } from "../models/learned/centroids.js";
import { commonNgrams, ngramCounts, ngramRow, type Vocabulary } from "../models/learned/ngrams.js";
import { denseRow, type FeatureRow, type Linear, logitsOf } from "../stats/linear.js";
import { type Example, fitLogistic } from "../stats/logistic.js";
import { fitBlend, probabilities } from "./blend.js";
import type { LabelledText } from "./data-sets.js";
import type { Fold } from "./folds.js";
import { clusterCentres } from "./k-means.js";
import { mapPaced, type Pause } from "./pacing.js";

/** A logistic regression on one kind of feature. */
export interface Classifier<T> {
  /** Fits the rows, and the question's own wordings, by their labels or else by `classOf`. */
  fit(rows: readonly T[], cost: number, classOf?: (row: LabelledText) => number): Promise<Linear>;
  logits(linear: Linear, row: T): Float64Array;
}

export interface Task {
  classes: number;
  /** The question's own wordings, which every fit sees. */
  wordings: readonly LabelledText[];
  /** The log of how many rows each outcome has. */
  frequency: Float64Array;
  pause: Pause;
}

/** Fitting stops short of the optimum, which cross-validation cannot tell from it. */
const EFFORT = { passes: 9, negligibleMove: 0.03 };
const MOST_WEIGHT = 16;
/** From so many rows, an n-gram that occurs only once is not worth its weights. */
const MANY_ROWS = 2000;

/** On the embeddings, whose mean is taken out for the fit and then put into the bias. */
export async function embeddingClassifier(
  rows: readonly LabelledText[],
  { classes, wordings, pause }: Task,
): Promise<Classifier<LabelledText>> {
  const all = [...rows, ...wordings];
  const mean = meanOf(all.map(({ embedding }) => embedding));
  const centre = (row: LabelledText): [LabelledText, FeatureRow] => [
    row,
    denseRow(row.embedding.map((value, i) => value - (mean[i] ?? 0))),
  ];
  const centred = new Map(await mapPaced(all, centre, pause));
  return {
    async fit(training, cost, classOf) {
      const options = { classes, features: mean.length, cost, pause, ...EFFORT };
      const { weights, bias } = await fitLogistic(examplesOf([...training, ...wordings], centred, classOf), options);
      return { weights, bias: new Float32Array(logitsOf({ weights, bias }, denseRow(mean.map((value) => -value)))) };
    },
    logits: (linear, row) => logitsOf(linear, denseRow(row.embedding)),
  };
}

const NO_FEATURES = denseRow(new Float32Array());

/** Every outcome weighs about the same, so that a rare one is learned as well. The blend puts the frequencies back. */
function examplesOf(
  rows: readonly LabelledText[],
  features: ReadonlyMap<LabelledText, FeatureRow>,
  classOf = (row: LabelledText): number => row.label,
): Example[] {
  const counts = new Map<number, number>();
  for (const label of rows.map(classOf)) counts.set(label, (counts.get(label) ?? 0) + 1);
  return rows.map((known) => ({
    row: features.get(known) ?? NO_FEATURES,
    label: classOf(known),
    weight: Math.min(MOST_WEIGHT, rows.length / counts.size / (counts.get(classOf(known)) ?? 1)),
  }));
}

export async function ngramClassifier(
  rows: readonly LabelledText[],
  { classes, wordings, pause }: Task,
): Promise<Classifier<LabelledText> & { vocabulary: Vocabulary }> {
  const all = [...rows, ...wordings];
  const frequency = new Map<number, number>();
  const tally = ({ text }: LabelledText): void => {
    for (const hash of ngramCounts(text).keys()) frequency.set(hash, (frequency.get(hash) ?? 0) + 1);
  };
  // The n-grams are counted twice over, since keeping every text's counts would take far more memory than its row.
  await mapPaced(all, tally, pause);
  const vocabulary = commonNgrams(frequency, all.length, all.length < MANY_ROWS ? 1 : 2);
  const rowOf = (row: LabelledText): [LabelledText, FeatureRow] => [row, ngramRow(ngramCounts(row.text), vocabulary)];
  const features = new Map(await mapPaced(all, rowOf, pause));
  const options = { classes, features: vocabulary.rarity.length, pause, ...EFFORT, passes: 5 };
  return {
    vocabulary,
    fit: (training, cost, classOf) =>
      fitLogistic(examplesOf([...training, ...wordings], features, classOf), { ...options, cost }),
    logits: (linear, row) => logitsOf(linear, features.get(row) ?? NO_FEATURES),
  };
}

/** The reader's log-probabilities are scaled by this for the fit, which brings them to about unit length. */
const READER_SCALE = 0.25;

/** On the reader's own scores, which learns what it tends to mistake for what. */
export function readerClassifier<T extends LabelledText & { reader: Float32Array }>({
  classes,
  pause,
}: Task): Classifier<T> {
  const centred = (scores: Float32Array): FeatureRow => {
    const mean = scores.reduce((sum, score) => sum + score, 0) / classes;
    return denseRow(scores.map((score) => READER_SCALE * (score - mean)));
  };
  return {
    async fit(training, cost) {
      const examples = training.map(({ reader, label }) => ({ row: centred(reader), label }));
      const { weights, bias } = await fitLogistic(examples, { classes, features: classes, cost, pause });
      // Weights fitted on centred rows sum to zero, so they need no centring when they are used.
      return { weights: weights.map((weight) => READER_SCALE * weight), bias };
    },
    logits: (linear, row) => logitsOf(linear, denseRow(row.reader)),
  };
}

export async function centroidsOf(
  rows: readonly LabelledText[],
  { classes, wordings, pause }: Task,
): Promise<Centroids> {
  const centroids: Centroids = [];
  for (let outcome = 0; outcome < classes; outcome++) {
    const own = (all: readonly LabelledText[]): Float32Array[] =>
      all.filter(({ label }) => label === outcome).map(({ embedding }) => embedding);
    centroids.push([...own(wordings), ...clusterCentres(own(rows))]);
    await pause();
  }
  return centroids;
}

/** A classifier's logits for the held rows of each fold in turn, and the cost that gave them. */
export interface Trial {
  cost: number;
  logits: Float64Array[];
}

/** Clean labels want the first; noisy ones a later one. */
const COSTS = [30, 4, 0.5];
/** Below this log loss, as a share of that of guessing, labels are clean enough for the first cost. */
export const CLEAN = 0.25;
/** Fewer rows than this cannot tell one cost from another. */
const ROWS_TO_COMPARE = 50;

/** Cross-validates a classifier at falling costs, for as long as that helps. */
export async function tryClassifier<T extends LabelledText>(
  classifier: Classifier<T>,
  folds: readonly Fold<T>[],
  { classes, frequency, pause }: Task,
): Promise<Trial> {
  const held = folds.flatMap((fold) => fold.held);
  let best = { cost: 0, logits: [] as Float64Array[], loss: Number.POSITIVE_INFINITY };
  for (const cost of COSTS) {
    const logits: Float64Array[] = [];
    for (const fold of folds) {
      const linear = await classifier.fit(fold.training, cost);
      for (const one of await mapPaced(fold.held, (row) => classifier.logits(linear, row), pause)) logits.push(one);
    }
    const cases = logits.map((one, index) => ({ sources: [one, frequency], label: held[index]?.label ?? 0 }));
    const weights = await fitBlend(
      cases,
      [
        { mean: 1, spread: 1 },
        { mean: 0.5, spread: 0.5 },
      ],
      pause,
    );
    const losses = await mapPaced(cases, (one) => -Math.log(probabilities(one, weights)[one.label] ?? 1), pause);
    const loss = losses.reduce((sum, one) => sum + one, 0) / losses.length;
    if (loss > 0.99 * best.loss) break;
    best = { cost, logits, loss };
    if (loss < CLEAN * Math.log(classes) || held.length < Math.max(ROWS_TO_COMPARE, 3 * classes)) break;
  }
  return best;
}

// Each tag is learned against the rest, from features that all tags share. One calibration serves them all, since a rare
// tag has too few rows for its own. The reader is never tried: it would have to read every row once for each tag.

import { topIndex } from "../core/confidence.js";
import type { TagsQuestion } from "../core/questions.js";
import { type Centroids, nearnessOf } from "../models/learned/centroids.js";
import { familiarityOf, type Head } from "../models/learned/head.js";
import { tagProbability, tagSources } from "../models/learned/tag-head.js";
import type { Linear } from "../stats/linear.js";
import { sum } from "../stats/sum.js";
import { fitBlend, type Prior } from "./blend.js";
import { CLEAN, type Classifier, centroidsOf, embeddingClassifier, ngramClassifier, type Task } from "./classifiers.js";
import type { EmbeddedRow, LabelledText } from "./data-sets.js";
import { type FitContext, type Fitted, taskFor } from "./fit-head.js";
import { foldsOf } from "./folds.js";
import { unfamiliarBelow } from "./gates.js";
import { mapPaced, type Pause } from "./pacing.js";

/** Rows come in a random order, and those after so many sentences teach by their whole text alone. */
const MOST_SENTENCES = 30_000;
const ROWS_AT_ONCE = 32;
/** Of the texts with a tag, and of those without it. */
const MOST_EXAMPLES = 6000;
/** The calibration's few weights need no more pairs of a row and a tag than this. */
const MOST_CASES = 60_000;
const COSTS = { clean: 15, noisy: 2 };

/** For the logits of the embedding and the n-grams, the log of the tag's rows, and a constant. */
const BLEND: Prior[] = [
  { mean: 1, spread: 0.4 },
  { mean: 0.8, spread: 0.4 },
  { mean: 0, spread: 0.4, signed: true },
  { mean: 0, spread: 1, signed: true },
];
/** For `tagSources`. With no row of several sentences to learn from, the clearest decides, less what chance would add. */
const POOLING: Prior[] = [
  { mean: 0, spread: 0.3 },
  { mean: 1, spread: 0.3 },
  { mean: -0.7, spread: 0.2, signed: true },
  { mean: 0, spread: 0.3, signed: true },
];

/** A row's whole text, and then its sentences if it has several. */
type Parts = Map<EmbeddedRow, LabelledText[]>;

async function partsOf(rows: readonly EmbeddedRow[], { sentences }: FitContext): Promise<Parts> {
  const parts: Parts = new Map();
  for (let count = 0; parts.size < rows.length && count < MOST_SENTENCES; ) {
    const some = rows.slice(parts.size, parts.size + ROWS_AT_ONCE);
    const found = await Promise.all(some.map(sentences));
    for (const [index, row] of some.entries()) {
      parts.set(row, [row, ...(found[index] ?? []).map((sentence) => ({ ...sentence, label: row.label }))]);
      count += found[index]?.length ?? 0;
    }
  }
  return parts;
}

interface Learner {
  task: Task;
  parts: Parts;
  classifiers: Classifier<LabelledText>[];
  cost: number;
}

/** Each classifier's log-odds for a text. */
const logOddsOf = ({ classifiers }: Learner, linears: readonly Linear[], text: LabelledText): number[] =>
  linears.map((linear, index) => {
    const [no = 0, yes = 0] = classifiers[index]?.logits(linear, text) ?? [];
    return yes - no;
  });

/**
 * One tag's weights, for each classifier. A first fit on whole texts finds the sentence that speaks most for the tag in
 * each row that has it. The second learns from those, and from all the sentences of the rows that lack it.
 */
async function fitTag(learner: Learner, rows: readonly EmbeddedRow[], tag: number): Promise<Linear[]> {
  const { task, parts, classifiers, cost } = learner;
  async function fitOn(yeses: readonly LabelledText[], noes: readonly LabelledText[]): Promise<Linear[]> {
    const given = new Set([...yeses, ...task.wordings.filter(({ label }) => label === tag)]);
    const examples = [...yeses.slice(0, MOST_EXAMPLES), ...noes.slice(0, MOST_EXAMPLES)];
    const linears: Linear[] = [];
    for (const classifier of classifiers)
      linears.push(await classifier.fit(examples, cost, (text) => Number(given.has(text))));
    return linears;
  }
  const [having, lacking] = [
    rows.filter(({ tags }) => tags?.includes(tag)),
    rows.filter(({ tags }) => !tags?.includes(tag)),
  ];
  const onWholes = await fitOn(having, lacking);
  const sentencesOf = (row: EmbeddedRow): LabelledText[] => {
    const [, ...sentences] = parts.get(row) ?? [];
    return sentences.length > 0 ? sentences : [row];
  };
  if (rows.every((row) => sentencesOf(row)[0] === row)) return onWholes;
  const keys = await mapPaced(
    having,
    (row) => {
      const sentences = sentencesOf(row);
      if (sentences.length === 1) return row;
      return sentences[topIndex(sentences.map((sentence) => sum(logOddsOf(learner, onWholes, sentence))))] ?? row;
    },
    task.pause,
  );
  return fitOn(keys, lacking.flatMap(sentencesOf));
}

/** What classifiers that never saw a row make of it. */
interface HeldRow {
  row: EmbeddedRow;
  /** For each tag and each of the row's parts, the sources of the blend. */
  sources: number[][][];
  /** The similarity of its most familiar part to the nearest centroid. */
  nearest: number;
}

async function heldOut(
  learner: Learner,
  rows: readonly EmbeddedRow[],
  report: FitContext["report"],
): Promise<HeldRow[]> {
  const { task, parts } = learner;
  const all: HeldRow[] = [];
  const folds = await foldsOf(rows, task.pause);
  for (const [index, { training, held }] of folds.entries()) {
    const checked = held.filter((row) => parts.has(row)).slice(0, Math.ceil(MOST_CASES / task.classes / folds.length));
    const results = checked.map((row): HeldRow => ({ row, sources: [], nearest: 0 }));
    for (const [tag, frequency] of task.frequency.entries()) {
      const linears = await fitTag(learner, training, tag);
      const sourcesOf = (text: LabelledText): number[] => [...logOddsOf(learner, linears, text), frequency, 1];
      await mapPaced(results, ({ row, sources }) => sources.push(parts.get(row)?.map(sourcesOf) ?? []), task.pause);
      report((0.8 * (index + (tag + 1) / task.classes)) / folds.length);
    }
    const centroids = await tagCentroids(training, task);
    await mapPaced(
      results,
      (result) => {
        for (const [part, { embedding }] of parts.get(result.row)?.entries() ?? []) {
          const logits = result.sources.map((own) => own[part]?.[0] ?? 0);
          result.nearest = Math.max(result.nearest, ...nearnessOf(centroids, embedding, logits));
        }
      },
      task.pause,
    );
    all.push(...results);
  }
  return all;
}

const tagCentroids = (rows: readonly EmbeddedRow[], task: Task): Promise<Centroids> =>
  centroidsOf(
    rows.flatMap((row) => (row.tags ?? []).map((label) => ({ ...row, label }))),
    task,
  );

/** The weights that turn each row's and tag's `sources` into honest log-odds. */
function calibrated(
  held: readonly HeldRow[],
  sources: (parts: number[][]) => number[],
  priors: Prior[],
  pause: Pause,
): Promise<number[]> {
  const cases = held.flatMap(({ row, sources: byTag }) =>
    byTag.map((parts, tag) => ({
      label: Number(row.tags?.includes(tag)),
      sources: sources(parts).map((source) => Float64Array.of(0, source)),
    })),
  );
  return fitBlend(cases, priors, pause);
}

/** The calibration that a cost calls for, and the answers out of fold with their mean log loss. */
async function tryCost(learner: Learner, rows: readonly EmbeddedRow[], report: FitContext["report"]) {
  const {
    cost,
    task: { pause },
  } = learner;
  const held = await heldOut(learner, rows, report);
  const clearest = (ofParts: number[][]): number[] => ofParts[topIndex(ofParts.map(([a = 0, b = 0]) => a + b))] ?? [];
  const blend = await calibrated(held, clearest, BLEND, pause);
  const logits = (ofParts: number[][]): number[] =>
    ofParts.map((sources) => sum(sources.map((source, at) => source * (blend[at] ?? 0))));
  const pooling = await calibrated(held, (ofParts) => tagSources(logits(ofParts)), POOLING, pause);
  const unfamiliar = unfamiliarBelow(
    held.map(({ nearest }) => ({ nearness: [nearest] })),
    false,
  );
  const checks = held.map(({ row, sources, nearest }) => {
    const familiar = familiarityOf({ nearness: [nearest] }, unfamiliar);
    return { row, distribution: sources.map((ofParts) => tagProbability(logits(ofParts), pooling, familiar)) };
  });
  const losses = checks.flatMap(({ row, distribution }) =>
    distribution.map((p, tag) => -Math.log(row.tags?.includes(tag) ? p : 1 - p)),
  );
  return { cost, blend, pooling, unfamiliar, checks, loss: sum(losses) / checks.length };
}

/** A row's log loss, were each tag given its share of the rows. */
function guessingLoss({ frequency }: Task, rows: number): number {
  const shares = Array.from(frequency, (logCount) => Math.exp(logCount) / (rows + 2));
  return -sum(shares.map((p) => p * Math.log(p) + (1 - p) * Math.log(1 - p)));
}

/** Puts a tag's log-odds, times `weight`, in its place among the weights of all tags. */
function place(all: Linear, tag: number, { weights, bias }: Linear, weight: number, offset = 0): void {
  const difference = (pairs: Float32Array, at: number): number =>
    weight * ((pairs[2 * at + 1] ?? 0) - (pairs[2 * at] ?? 0));
  for (let feature = 0; 2 * feature < weights.length; feature++)
    all.weights[feature * all.bias.length + tag] = difference(weights, feature);
  all.bias[tag] = difference(bias, 0) + offset;
}

/** Learns a tags question from rows in a random order, of any length. All calibration is made out of fold. */
export async function fitTags(
  question: TagsQuestion,
  rows: readonly EmbeddedRow[],
  context: FitContext,
): Promise<Fitted> {
  const { report } = context;
  const task = await taskFor(question, rows, context);
  const parts = await partsOf(rows, context);
  const texts = rows.flatMap((row): LabelledText[] => parts.get(row) ?? [row]);
  const yesOrNo = { ...task, classes: 2 };
  const ngrams = await ngramClassifier(texts, yesOrNo);
  const learner = { task, parts, classifiers: [await embeddingClassifier(texts, yesOrNo), ngrams] };

  let best = await tryCost({ ...learner, cost: COSTS.clean }, rows, report);
  if (best.loss > CLEAN * guessingLoss(task, rows.length)) {
    const other = await tryCost({ ...learner, cost: COSTS.noisy }, rows, () => {});
    if (other.loss < best.loss) best = other;
  }
  const { cost, blend, pooling, unfamiliar, checks } = best;

  const zeros = (features: number): Linear => ({
    weights: new Float32Array(features * task.classes),
    bias: new Float32Array(task.classes),
  });
  const [embedding, linear] = [zeros(rows[0]?.embedding.length ?? 0), zeros(ngrams.vocabulary.rarity.length)];
  const [ofEmbedding = 0, ofNgrams = 0, ofFrequency = 0, constant = 0] = blend;
  for (const tag of task.frequency.keys()) {
    const [first, second] = await fitTag({ ...learner, cost }, rows, tag);
    if (first) place(embedding, tag, first, ofEmbedding, constant);
    if (second) place(linear, tag, second, ofNgrams);
    report(0.8 + (0.2 * tag) / task.classes);
  }
  const head: Head = {
    embedding,
    centroids: await tagCentroids(rows, task),
    frequency: [...task.frequency],
    ngrams: { vocabulary: ngrams.vocabulary, linear },
    blend: [1, 0, ofFrequency, 1, 0],
    gates: [],
    unfamiliar,
    pooling,
  };
  return { head, checks };
}

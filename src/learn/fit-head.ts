import { topIndex } from "../core/confidence.js";
import { catchAllOf, outcomesOf, type Question } from "../core/questions.js";
import { type Centroids, descriptionLogits, nearnessOf, wordingsOf } from "../models/learned/centroids.js";
import { blended, type Head, type InputFeatures, weighed } from "../models/learned/head.js";
import type { Linear } from "../stats/linear.js";
import { chooseBlend, type HeldOutRow } from "./choose-blend.js";
import {
  centroidsOf,
  embeddingClassifier,
  ngramClassifier,
  readerClassifier,
  type Task,
  tryClassifier,
} from "./classifiers.js";
import { type EmbeddedRow, outcomesOfRow } from "./data-sets.js";
import { type Fold, foldsOf } from "./folds.js";
import { fitGates, type GatePlan, type ScoredRow, unfamiliarBelow } from "./gates.js";
import { mapPaced, type Pause } from "./pacing.js";
import { readerShowsPromise } from "./reader-screen.js";

/** What fitting needs from outside. */
export interface FitContext {
  embed(texts: readonly string[]): Promise<Float32Array[]>;
  sentences(row: EmbeddedRow): Promise<InputFeatures["sentences"]>;
  /** The reader's log-probabilities for each row of which it has any. It may be asked for a row again. */
  read(rows: readonly EmbeddedRow[]): Promise<(Float32Array | undefined)[]>;
  pause: Pause;
  /** Hears what share of the fitting is done. */
  report(share: number): void;
}

export interface Fitted {
  head: Head;
  /** What heads that never saw them answered for some of the rows. */
  checks: { row: EmbeddedRow; distribution: number[] }[];
}

/** The reader's few weights need no more rows than this. */
const MOST_READ = 600;
/** With more outcomes, there are too many pairs to learn which the reader mistakes for which. */
const MOST_REFITTED = 16;
/** The share of real input that is taken to fit no option, when no row does and at the least when some do. */
const CATCH_ALL_SHARE = { withoutRows: 0.3, withRows: 0.1 };

function gatePlanOf(
  question: Question,
  rows: readonly EmbeddedRow[],
  share: number | undefined,
): Omit<GatePlan, "reads"> {
  const outcomes = [...outcomesOf(question).keys()];
  const outcome = question.type === "choice" ? outcomesOf(question).indexOf(catchAllOf(question) ?? -1) : -1;
  const seen = new Set(rows.map(({ label }) => label));
  const usual = outcomes.filter((other) => other !== outcome);
  const ungated = usual.filter((other) => seen.has(other));
  // With nothing to be the gates' rivals, the options' wordings are all the examples there are.
  if (ungated.length === 0) return { ungated: outcomes, unseen: [] };
  const plan = { ungated, unseen: usual.filter((other) => !seen.has(other)) };
  if (outcome < 0) return plan;
  const observed = rows.filter(({ label }) => label === outcome).length / rows.length;
  const assumed = observed > 0 ? Math.max(observed, CATCH_ALL_SHARE.withRows) : CATCH_ALL_SHARE.withoutRows;
  return { ...plan, catchAll: { outcome, hasRows: observed > 0, share: share ?? assumed } };
}

export async function taskFor(
  question: Question,
  rows: readonly EmbeddedRow[],
  { embed, pause }: FitContext,
): Promise<Task> {
  const byOutcome = wordingsOf(question);
  const texts = byOutcome.flatMap((own, label) => own.map((text) => ({ text, label })));
  const embeddings = await embed(texts.map(({ text }) => text));
  const wordings = texts.map((wording, index) => ({ ...wording, embedding: embeddings[index] ?? new Float32Array() }));
  const frequency = Float64Array.from(byOutcome, (_, outcome) =>
    Math.log1p(rows.filter((row) => outcomesOfRow(row).includes(outcome)).length),
  );
  return { classes: byOutcome.length, wordings, frequency, pause };
}

/** Each held row with what its fold makes of it, in the order of `rows`. */
async function heldOutRowsOf(
  rows: readonly EmbeddedRow[],
  folds: readonly Fold<EmbeddedRow>[],
  logits: { embedding: Float64Array[]; ngrams: Float64Array[] },
  task: Task,
): Promise<HeldOutRow[]> {
  const held = new Map<EmbeddedRow, HeldOutRow>();
  const none = new Float64Array();
  for (const fold of folds) {
    const centroids = await centroidsOf(fold.training, task);
    const labelSeen = new Set(fold.training.map(({ label }) => label));
    const hold = (row: EmbeddedRow): unknown => {
      const first = logits.embedding[held.size] ?? none;
      const sources = [
        first,
        nearnessOf(centroids, row.embedding, first),
        task.frequency,
        logits.ngrams[held.size] ?? none,
      ];
      return held.set(row, { ...row, sources, labelSeen: labelSeen.has(row.label) });
    };
    await mapPaced(fold.held, hold, task.pause);
  }
  return rows.flatMap((row) => held.get(row) ?? []);
}

type ReadRow = HeldOutRow & { reader: Float32Array };

/** The rows that the reader read, each with its scores as two more sources: as they are, and refitted. */
async function withReader(
  held: readonly HeldOutRow[],
  cheapBlend: readonly number[],
  task: Task,
  { read }: FitContext,
): Promise<{ rows: ReadRow[]; refit?: Linear } | undefined> {
  const isRight = (row: HeldOutRow): boolean => topIndex(blended(row.sources, cheapBlend)) === row.label;
  const readsRight = async (row: HeldOutRow): Promise<boolean> => {
    const [scores] = await read([row]);
    return scores !== undefined && topIndex(scores) === row.label;
  };
  const [right, wrong] = [held.filter(isRight), held.filter((row) => !isRight(row))];
  if (!(await readerShowsPromise(right, wrong, readsRight))) return undefined;
  const scores = await read(held.slice(0, MOST_READ));
  const rows = held.flatMap((row, index) => {
    const reader = scores[index];
    return reader ? [{ ...row, reader, sources: [...row.sources, new Float64Array(reader)] }] : [];
  });
  // A head that leans on the reader is of no use for rows of which it is mostly unsure.
  if (2 * rows.length <= Math.min(held.length, MOST_READ)) return undefined;
  if (task.classes > MOST_REFITTED || rows.length < 5 * task.classes) return { rows };
  const classifier = readerClassifier<ReadRow>(task);
  const folds = await foldsOf(rows, task.pause);
  const { cost, logits } = await tryClassifier(classifier, folds, task);
  for (const [index, row] of folds.flatMap((fold) => fold.held).entries())
    row.sources.push(...logits.slice(index, index + 1));
  return { rows, refit: await classifier.fit(rows, cost) };
}

/** One set of weights that does what the reader's two sources do together. */
function readerWeights(classes: number, [asItIs = 0, refitted = 0]: readonly number[], refit?: Linear): Linear {
  const at = (index: number): number =>
    refitted * (refit?.weights[index] ?? 0) + (index % (classes + 1) === 0 ? asItIs : 0);
  return {
    weights: Float32Array.from({ length: classes ** 2 }, (_, index) => at(index)),
    bias: Float32Array.from({ length: classes }, (_, index) => refitted * (refit?.bias[index] ?? 0)),
  };
}

function scoredRow(
  row: HeldOutRow & { reader?: Float32Array },
  blend: readonly number[],
  centroids: Centroids,
): ScoredRow & { row: EmbeddedRow } {
  const described = row.reader ?? descriptionLogits(centroids, row.embedding);
  const scores = { logits: blended(row.sources, blend), nearness: row.sources[1] ?? [], described };
  return { row, label: row.label, isRandom: row.draws > 0, ...scores };
}

/** Learns one question from rows in a random order. Every choice and all calibration is made out of fold. */
export async function fitHead(
  question: Question,
  rows: readonly EmbeddedRow[],
  catchAllShare: number | undefined,
  context: FitContext,
): Promise<Fitted> {
  const { pause, report } = context;
  const task = await taskFor(question, rows, context);
  const folds = await foldsOf(rows, task.pause);
  const [embedding, ngrams] = [await embeddingClassifier(rows, task), await ngramClassifier(rows, task)];
  report(0.1);
  const onEmbedding = await tryClassifier(embedding, folds, task);
  report(0.3);
  const onNgrams = await tryClassifier(ngrams, folds, task);
  report(0.45);
  const held = await heldOutRowsOf(rows, folds, { embedding: onEmbedding.logits, ngrams: onNgrams.logits }, task);
  const cheapBlend = await chooseBlend(question, held, pause);
  // The reader works in another process, so this one need not wait idly.
  const [reading, onAllRows] = await Promise.all([
    withReader(held, cheapBlend, task, context),
    embedding.fit(rows, onEmbedding.cost),
  ]);
  const blend = reading ? await chooseBlend(question, reading.rows, pause, cheapBlend) : cheapBlend;
  const read = blend === cheapBlend ? undefined : reading;
  report(0.75);

  const centroids = await centroidsOf(rows, task);
  const checked = read?.rows ?? held;
  const scored = await mapPaced(checked, (row) => scoredRow(row, blend, centroids), pause);
  const plan = gatePlanOf(question, rows, catchAllShare);
  const gates = await fitGates(scored, { ...plan, reads: read !== undefined }, pause);
  const judgesByReading = read !== undefined && question.type !== "choice";
  const doubts = { gates, unfamiliar: plan.catchAll ? undefined : unfamiliarBelow(scored, judgesByReading) };
  const checks = await mapPaced(scored, (one) => ({ row: one.row, distribution: weighed(doubts, one) }), pause);
  report(0.8);

  const head: Head = {
    embedding: onAllRows,
    centroids,
    frequency: [...task.frequency],
    blend: [...blend.slice(0, 4), read ? 1 : 0],
    ...doubts,
  };
  if (blend[3]) head.ngrams = { vocabulary: ngrams.vocabulary, linear: await ngrams.fit(rows, onNgrams.cost) };
  if (read) head.reader = readerWeights(task.classes, blend.slice(4), read.refit);
  return { head, checks };
}

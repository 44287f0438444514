import { topIndex } from "../core/confidence.js";
import { catchAllOf, outcomesOf, type Question } from "../core/questions.js";
import { descriptionLogits, type Landmarks, nearnessOf } from "../models/learned/centroids.js";
import { blended, type Head, weighed } from "../models/learned/head.js";
import type { Linear } from "../stats/linear.js";
import { chooseBlend, type HeldRow } from "./choose-blend.js";
import { embeddingExpert, landmarksOf, ngramExpert, readerExpert, type Setting, tryExpert } from "./classifiers.js";
import { type Sample, wordingsOf } from "./examples.js";
import { type Fold, foldsOf } from "./folds.js";
import { fitGates, type GatePlan, unfamiliarBelow, type Witness } from "./gates.js";
import { mapPaced, type Pause } from "./pacing.js";
import { readerShowsPromise } from "./reader-screen.js";

/** What fitting needs from outside. */
export interface Means {
  embed(texts: readonly string[]): Promise<Float32Array[]>;
  /** The reader's log-probabilities for each row. It may be asked for a row again. Undefined if it cannot be had. */
  read(rows: readonly Sample[]): Promise<Float32Array[] | undefined>;
  pause: Pause;
  /** Hears what share of the fitting is done. */
  report(share: number): void;
}

export interface Fitted {
  head: Head;
  /** What heads that never saw them answered for some of the rows. */
  checks: { label: number; distribution: number[] }[];
}

/** The reader's few weights need no more rows than this. */
const MOST_READ = 600;
/** With more outcomes, there are too many pairs to learn which the reader mistakes for which. */
const MOST_REFITTED = 16;
/** The share of real input that is taken to fit no option, when no row does and at the least when some do. */
const CATCH_ALL_SHARE = { withoutRows: 0.3, withRows: 0.1 };

function gatePlanOf(question: Question, rows: readonly Sample[], share: number | undefined): Omit<GatePlan, "reads"> {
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

async function settingFor(question: Question, rows: readonly Sample[], { embed, pause }: Means): Promise<Setting> {
  const byOutcome = wordingsOf(question, question.type === "choice" ? catchAllOf(question) : undefined);
  const texts = byOutcome.flatMap((own, label) => own.map((text) => ({ text, label })));
  const embeddings = await embed(texts.map(({ text }) => text));
  const wordings = texts.map((wording, index) => ({ ...wording, embedding: embeddings[index] ?? new Float32Array() }));
  const frequency = Float64Array.from(byOutcome, (_, outcome) =>
    Math.log1p(rows.filter(({ label }) => label === outcome).length),
  );
  return { classes: byOutcome.length, wordings, frequency, pause };
}

/** Each held row with what its fold makes of it, in the order of `rows`. */
async function heldRowsOf(
  rows: readonly Sample[],
  folds: readonly Fold<Sample>[],
  logits: { embedding: Float64Array[]; ngrams: Float64Array[] },
  setting: Setting,
): Promise<HeldRow[]> {
  const held = new Map<Sample, HeldRow>();
  const none = new Float64Array();
  for (const fold of folds) {
    const landmarks = await landmarksOf(fold.training, setting);
    const taught = new Set(fold.training.map(({ label }) => label));
    const hold = (row: Sample): unknown => {
      const first = logits.embedding[held.size] ?? none;
      const sources = [
        first,
        nearnessOf(landmarks, row.embedding, first),
        setting.frequency,
        logits.ngrams[held.size] ?? none,
      ];
      return held.set(row, { ...row, sources, taught: taught.has(row.label) });
    };
    await mapPaced(fold.held, hold, setting.pause);
  }
  return rows.flatMap((row) => held.get(row) ?? []);
}

type ReadRow = HeldRow & { reader: Float32Array };

/** The rows that the reader read, each with its scores as two more sources: as they are, and refitted. */
async function withReader(
  held: readonly HeldRow[],
  cheapBlend: readonly number[],
  setting: Setting,
  { read }: Means,
): Promise<{ rows: ReadRow[]; refit?: Linear } | undefined> {
  const isRight = (row: HeldRow): boolean => topIndex(blended(row.sources, cheapBlend)) === row.label;
  const readsRight = async (row: HeldRow): Promise<boolean> => topIndex((await read([row]))?.[0] ?? []) === row.label;
  const [right, wrong] = [held.filter(isRight), held.filter((row) => !isRight(row))];
  if (!(await readerShowsPromise(right, wrong, readsRight))) return undefined;
  const scores = await read(held.slice(0, MOST_READ));
  if (!scores) return undefined;
  const rows = held.flatMap((row, index) => {
    const reader = scores[index];
    return reader ? [{ ...row, reader, sources: [...row.sources, new Float64Array(reader)] }] : [];
  });
  if (setting.classes > MOST_REFITTED || rows.length < 5 * setting.classes) return { rows };
  const expert = readerExpert<ReadRow>(setting);
  const folds = await foldsOf(rows, setting.pause);
  const { cost, logits } = await tryExpert(expert, folds, setting);
  for (const [index, row] of folds.flatMap((fold) => fold.held).entries())
    row.sources.push(...logits.slice(index, index + 1));
  return { rows, refit: await expert.fit(rows, cost) };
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

function witnessOf(row: HeldRow & { reader?: Float32Array }, blend: readonly number[], landmarks: Landmarks): Witness {
  const described = row.reader ?? descriptionLogits(landmarks, row.embedding);
  return { label: row.label, logits: blended(row.sources, blend), nearness: row.sources[1] ?? [], described };
}

/** Learns one question from rows in a random order. Every choice and all calibration is made out of fold. */
export async function fitHead(
  question: Question,
  rows: readonly Sample[],
  catchAllShare: number | undefined,
  means: Means,
): Promise<Fitted> {
  const { pause, report } = means;
  const setting = await settingFor(question, rows, means);
  const folds = await foldsOf(rows, setting.pause);
  const [embedding, ngrams] = [await embeddingExpert(rows, setting), await ngramExpert(rows, setting)];
  report(0.1);
  const onEmbedding = await tryExpert(embedding, folds, setting);
  report(0.3);
  const onNgrams = await tryExpert(ngrams, folds, setting);
  report(0.45);
  const held = await heldRowsOf(rows, folds, { embedding: onEmbedding.logits, ngrams: onNgrams.logits }, setting);
  const cheapBlend = await chooseBlend(question, held, pause);
  // The reader works in another process, so this one need not wait idly.
  const [reading, onAllRows] = await Promise.all([
    withReader(held, cheapBlend, setting, means),
    embedding.fit(rows, onEmbedding.cost),
  ]);
  const blend = reading ? await chooseBlend(question, reading.rows, pause, cheapBlend) : cheapBlend;
  const read = blend === cheapBlend ? undefined : reading;
  report(0.75);

  const landmarks = await landmarksOf(rows, setting);
  const checked = read?.rows ?? held;
  const witnesses = await mapPaced(checked, (row) => witnessOf(row, blend, landmarks), pause);
  const plan = gatePlanOf(question, rows, catchAllShare);
  const gates = await fitGates(witnesses, { ...plan, reads: read !== undefined }, pause);
  const judgesByReading = read !== undefined && question.type !== "choice";
  const doubts = { gates, unfamiliar: plan.catchAll ? undefined : unfamiliarBelow(witnesses, judgesByReading) };
  const checks = await mapPaced(witnesses, (row) => ({ label: row.label, distribution: weighed(doubts, row) }), pause);
  report(0.8);

  const head: Head = {
    embedding: onAllRows,
    landmarks,
    frequency: [...setting.frequency],
    blend: [...blend.slice(0, 4), read ? 1 : 0],
    ...doubts,
  };
  if (blend[3]) head.ngrams = { vocabulary: ngrams.vocabulary, linear: await ngrams.fit(rows, onNgrams.cost) };
  if (read) head.reader = readerWeights(setting.classes, blend.slice(4), read.refit);
  return { head, checks };
}

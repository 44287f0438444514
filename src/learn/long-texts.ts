// A long row's label may be about the whole text, one sentence, or its start. All are tried, and rows that are held out
// show which does best, and how far to trust the whole and the sentences of a long input.
import { LRUCache } from "lru-cache";
import { topIndex } from "../core/confidence.js";
import type { Question } from "../core/questions.js";
import { similarity } from "../models/learned/centroids.js";
import { startOf } from "../models/learned/features.js";
import {
  BY_SENTENCES,
  backgroundOf,
  distributionOf,
  type Head,
  poolingSources,
  type TextVector,
} from "../models/learned/head.js";
import { type Case, fitBlend, probabilities } from "./blend.js";
import type { EmbeddedRow } from "./data-sets.js";
import { type FitContext, type Fitted, fitHead } from "./fit-head.js";
import { mapPaced, type Pause } from "./pacing.js";

/** A few weights need no more rows than this. */
const MOST_HELD = 150;
const FOLDS = 3;
/** Of the summed log loss. On a near tie sentences win, since what they teach holds at any length. */
const CLEARLY_LESS = 2;
const BACKGROUND_SENTENCES = 4;
const RIVALS = { rows: 12, sentences: 400 };
/** The vectors of so many sentences take 150 MB. */
const KEPT_SENTENCES = 100_000;
const SPREADS = [1, 1, 2, 4];
const PRIORS = BY_SENTENCES.map((mean, index) => ({ mean, spread: SPREADS[index] ?? 1, signed: index === 3 }));

type LongCase = Case & { row: EmbeddedRow };

function standardised(values: readonly number[]): number[] {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const spread = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length) || 1;
  return values.map((value) => (value - mean) / spread);
}

/**
 * One step of multiple-instance learning: the sentence that speaks most for a label, by a head, by the label's wording,
 * and by being unlike the `rivals` from rows with other labels. A no or the catch-all holds of every sentence, so it gets
 * the one that speaks most against it, and a few more.
 */
async function keySentences(
  question: Question,
  head: Head,
  label: number,
  [sentences, rivals]: [readonly TextVector[], readonly TextVector[]],
  pause: Pause,
): Promise<TextVector[]> {
  const undoubting = { ...head, unfamiliar: undefined };
  const logOdds = (sentence: TextVector): number => {
    const p = distributionOf(question, undoubting, sentence)[label] ?? 0;
    return Math.log((p + 1e-12) / (1 - p + 1e-12));
  };
  const byHead = standardised(await mapPaced(sentences, logOdds, pause));
  if (label === backgroundOf(question)) {
    const hardest = topIndex(byHead.map((support) => -support));
    return sentences.filter((_, index) => (index - hardest) % Math.ceil(sentences.length / BACKGROUND_SENTENCES) === 0);
  }
  const nearness = async (others: readonly Float32Array[]): Promise<number[]> =>
    standardised(
      await mapPaced(
        sentences,
        ({ embedding }) => Math.max(0, ...others.map((other) => similarity(embedding, other))),
        pause,
      ),
    );
  const toWording = await nearness(head.centroids[label]?.slice(0, 1) ?? []);
  const toRivals = await nearness(rivals.map(({ embedding }) => embedding));
  const best = topIndex(byHead.map((support, index) => support + (toWording[index] ?? 0) - (toRivals[index] ?? 0)));
  return sentences.slice(best, best + 1);
}

const lossOn = (checks: Fitted["checks"]): number =>
  checks.reduce((sum, { row, distribution }) => sum - Math.log(distribution[row.label] ?? 0), 0);

/** What was fitted, with the pooling that its cases call for, and its log loss on them. */
async function withPooling(
  { head, checks }: Fitted,
  cases: readonly LongCase[],
  pause: Pause,
): Promise<Fitted & { loss: number }> {
  const pooling = await fitBlend(cases, PRIORS, pause);
  const onLong = cases.map((one) => ({ row: one.row, distribution: [...probabilities(one, pooling)] }));
  return {
    head: { ...head, pooling },
    checks: [...checks.filter(({ row }) => row.windows === 1), ...onLong],
    loss: lossOn(onLong),
  };
}

/** Learns one question from rows in a random order, of any length. */
export async function fitForAnyLength(
  question: Question,
  rows: readonly EmbeddedRow[],
  catchAllShare: number | undefined,
  context: FitContext,
): Promise<Fitted> {
  const { pause } = context;
  const onWholes = await fitHead(question, rows, catchAllShare, context);
  const long = rows.filter(({ windows }) => windows > 1).sort((a, b) => a.label - b.label);
  if (long.length < 2 * FOLDS) return onWholes;
  const sentences = new LRUCache<EmbeddedRow, readonly TextVector[]>({
    maxSize: KEPT_SENTENCES,
    sizeCalculation: ({ length }) => length + 1,
    fetchMethod: async (row) => (await context.sentences(row)) ?? [],
  });
  const fitOn = (some: readonly EmbeddedRow[]): Promise<Fitted> =>
    fitHead(question, some, catchAllShare, { ...context, report() {} });
  async function fitKeySentences(some: readonly EmbeddedRow[], { head }: Fitted): Promise<Fitted> {
    const sample = some.filter(({ windows }) => windows > 1).slice(0, RIVALS.rows);
    const sampled = await Promise.all(sample.map((row) => sentences.forceFetch(row)));
    const shortened: EmbeddedRow[] = [];
    for (const row of some) {
      if (row.windows === 1) {
        shortened.push(row);
        continue;
      }
      const rivals = sampled
        .filter((_, index) => sample[index]?.label !== row.label)
        .flat()
        .slice(0, RIVALS.sentences);
      const keys = await keySentences(question, head, row.label, [await sentences.forceFetch(row), rivals], pause);
      shortened.push(...keys.map(({ text, embedding }) => ({ ...row, text, embedding, input: text })));
    }
    return fitOn(shortened);
  }
  async function casesOf(held: readonly EmbeddedRow[], { head }: Fitted): Promise<LongCase[]> {
    const scores = head.reader ? await context.read(held) : [];
    const cases: LongCase[] = [];
    for (const [index, row] of held.entries()) {
      const features = { ...row, sentences: await sentences.forceFetch(row), reader: scores[index] };
      cases.push({ row, label: row.label, sources: poolingSources(question, head, features) });
      await pause();
    }
    return cases;
  }
  const cases = { wholes: [] as LongCase[], sentences: [] as LongCase[] };
  const folds = Math.max(FOLDS, Math.floor(long.length / MOST_HELD));
  for (let fold = 0; fold < folds && cases.wholes.length < MOST_HELD; fold++) {
    const held = long.filter((_, index) => index % folds === fold);
    const training = rows.filter((row) => !held.includes(row));
    const fitted = await fitOn(training);
    cases.wholes.push(...(await casesOf(held, fitted)));
    cases.sentences.push(...(await casesOf(held, await fitKeySentences(training, fitted))));
  }
  const whole = await withPooling(onWholes, cases.wholes, pause);
  const bySentence = await withPooling(await fitKeySentences(rows, onWholes), cases.sentences, pause);
  const best = whole.loss + CLEARLY_LESS < bySentence.loss ? whole : bySentence;
  const { head, checks } = await fitOn(rows.map(startOf));
  const onStarts = checks.filter(({ row }) => row.start);
  // The two are checked on different numbers of rows.
  const startLoss = (lossOn(onStarts) * cases.wholes.length) / onStarts.length;
  return startLoss + CLEARLY_LESS < best.loss ? { head: { ...head, byStart: true }, checks } : best;
}

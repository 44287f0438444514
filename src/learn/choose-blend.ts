// Which features a question reads: a costlier one only if the cheaper ones cannot be shown to do as well.
import type { Question } from "../core/questions.js";
import { mean } from "../stats/sum.js";
import { fitBlend, type Prior, probabilities } from "./blend.js";
import type { EmbeddedRow } from "./data-sets.js";
import { mapPaced, type Pause } from "./pacing.js";

/** A row, and the logits that it got from classifiers that never saw it. */
export interface HeldOutRow extends EmbeddedRow {
  /** Those of the embedding, the centroids, the frequencies and the n-grams; then the reader's, as they are and refitted. */
  sources: Float64Array[];
  /** Whether the classifiers saw another row with its label. If not, it says nothing of how far to trust them. */
  labelSeen: boolean;
}

interface Margin {
  /** Of the Brier score without the feature. */
  share: number;
  atLeast: number;
}

/** How much a feature may take off the Brier score and still be left out. The reader is slow, so it has to do more. */
const NOT_WORTH = { ngrams: { share: 0.02, atLeast: 0.0002 }, reader: { share: 0.08, atLeast: 0.02 } };
/** Fewer rows than this show nothing either way. */
const ROWS_TO_COMPARE = 30;

/** With no rows to go by, examples are trusted on topics, and the reader on all else. */
function priorsFor(question: Question, sources: number): Prior[] {
  const reads = sources > 4;
  const trust = !reads ? 1 : question.type === "choice" ? 0.7 : 0.2;
  const doubt = reads ? 0.6 : 1;
  return [
    { mean: trust, spread: 0.4 * doubt },
    { mean: 7 * trust, spread: 3 * doubt },
    { mean: 0.3 * trust, spread: 0.4 },
    { mean: 0.4 * trust, spread: 0.4 * doubt },
    { mean: question.type === "choice" ? 0.6 : 1, spread: 0.4 },
    { mean: 0, spread: 0.4 },
  ].slice(0, sources);
}

function brier(row: HeldOutRow, blend: readonly number[]): number {
  let sum = 0;
  for (const [outcome, p] of probabilities(row, blend).entries()) sum += (p - Number(outcome === row.label)) ** 2;
  return sum;
}

/** Whether `cheap` is within `margin` of `costly`, by a standard error. */
async function doesAsWell(
  rows: readonly HeldOutRow[],
  [cheap, costly]: [readonly number[], readonly number[]],
  margin: Margin,
  pause: Pause,
): Promise<boolean> {
  if (rows.length < ROWS_TO_COMPARE) return false;
  const scores = await mapPaced(rows, (row) => [brier(row, cheap), brier(row, costly)] as const, pause);
  const gains = scores.map(([without, withIt]) => without - withIt);
  const gain = mean(gains);
  const standardError = Math.sqrt(mean(gains.map((one) => (one - gain) ** 2)) / rows.length);
  return gain + standardError < Math.max(margin.atLeast, margin.share * mean(scores.map(([without]) => without)));
}

/** The weight of each of the rows' sources. `cheaper` is a blend without the reader, given back if it does as well. */
export async function chooseBlend(
  question: Question,
  held: readonly HeldOutRow[],
  pause: Pause,
  cheaper?: number[],
): Promise<number[]> {
  const rows = held.filter(({ labelSeen }) => labelSeen);
  const onFirst = (count: number): Promise<number[]> => {
    const cases = rows.map(({ sources, label }) => ({ sources: sources.slice(0, count), label }));
    return fitBlend(cases, priorsFor(question, count), pause);
  };
  const full = await onFirst(held[0]?.sources.length ?? 0);
  const cheap = cheaper ?? [...(await onFirst(3)), 0];
  return (await doesAsWell(rows, [cheap, full], cheaper ? NOT_WORTH.reader : NOT_WORTH.ngrams, pause)) ? cheap : full;
}

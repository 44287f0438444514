// Which rows would teach most: uncertainty herding (Bae, Oliveira and Sutherland, 2024). A row is worth the doubt that
// it would settle in the rows around it, so an odd one, or one like the last, is worth little however unsure it is.
import { type Outcome, outcomesIn, outcomesOf, type Question } from "../core/questions.js";
import { softmax } from "../core/softmax.js";
import { tagPredicate } from "../core/tags.js";
import { embeddingClassifier } from "../learn/classifiers.js";
import type { LabelledText } from "../learn/data-sets.js";
import { mapPaced, type Pause } from "../learn/pacing.js";
import { similarity, wordingsOf } from "../models/learned/centroids.js";

/** That which `learn` takes for clean labels. */
const COST = 30;
/** So many of the least sure rows are compared with one another. */
const SHORTLIST = 1000;
/** The distance at which a label settles about a third of a row's doubt. */
const REACH = 0.15;

export interface Taught {
  embedding: Float32Array;
  label: Outcome;
}

export interface Context {
  embed(texts: readonly string[]): Promise<Float32Array[]>;
  pause: Pause;
}

async function marginDoubts(
  byOutcome: readonly string[][],
  rows: readonly LabelledText[],
  candidates: readonly Float32Array[],
  { embed, pause }: Context,
): Promise<number[]> {
  const texts = byOutcome.flatMap((own, label) => own.map((text) => ({ text, label })));
  const embeddings = await embed(texts.map(({ text }) => text));
  const wordings = texts.map((wording, at) => ({ ...wording, embedding: embeddings[at] ?? new Float32Array() }));
  const task = { classes: byOutcome.length, wordings, frequency: new Float64Array(), pause };
  const classifier = await embeddingClassifier(rows, task);
  const linear = await classifier.fit(rows, COST);
  const doubtOf = (embedding: Float32Array): number => {
    const logits = classifier.logits(linear, { text: "", embedding, label: 0 });
    const [second = 0, first = 0] = Float64Array.from(softmax([...logits]))
      .sort()
      .slice(-2);
    return 1 - Math.abs(first - second);
  };
  return mapPaced(candidates, doubtOf, pause);
}

/** How near each candidate is to a tie, from 0 to 1, for a quick fit to `taught`. For tags, the mean over them. */
export async function doubtsOf(
  question: Question,
  taught: readonly Taught[],
  candidates: readonly Float32Array[],
  context: Context,
): Promise<number[]> {
  const rowsWith = (indexOf: (label: Outcome) => number): LabelledText[] =>
    taught.map(({ embedding, label }) => ({ text: "", embedding, label: indexOf(label) }));
  if (question.type !== "tags") {
    const outcomes: Outcome[] = outcomesOf(question);
    const rows = rowsWith((label) => outcomes.indexOf(label));
    return marginDoubts(wordingsOf(question), rows, candidates, context);
  }
  const tags = Object.keys(question.options);
  let means = candidates.map(() => 0);
  for (const tag of tags) {
    const rows = rowsWith((label) => Number(outcomesIn(label).includes(tag)));
    const doubts = await marginDoubts(wordingsOf(tagPredicate(question, tag)), rows, candidates, context);
    means = means.map((mean, at) => mean + (doubts[at] ?? 0) / tags.length);
  }
  return means;
}

const kinship = (a: Float32Array, b: Float32Array): number => Math.exp((similarity(a, b) - 1) / REACH);

/** The `count` candidates that settle the most doubt, each beyond what `known` and those before it have. */
export async function mostTelling<Row extends { embedding: Float32Array; doubt: number }>(
  candidates: readonly Row[],
  known: readonly Float32Array[],
  count: number,
  pause: Pause,
): Promise<Row[]> {
  const rows = candidates.toSorted((a, b) => b.doubt - a.doubt).slice(0, SHORTLIST);
  const doubts = Float32Array.from(rows, ({ doubt }) => doubt);
  const settled = new Float32Array(rows.length);
  const open = new Map<Row, Float32Array>();
  for (const [at, row] of rows.entries()) {
    settled[at] = known.reduce((most, other) => Math.max(most, kinship(row.embedding, other)), 0);
    const kin = new Float32Array(rows.length).fill(1);
    let before = 0;
    for (const [other, theirs] of open) kin[before++] = theirs[at] = kinship(row.embedding, other.embedding);
    open.set(row, kin);
    await pause();
  }
  function worth(kin: Float32Array): number {
    let sum = 0;
    for (let at = 0; at < kin.length; at++) sum += (doubts[at] ?? 0) * Math.max(0, (kin[at] ?? 0) - (settled[at] ?? 0));
    return sum;
  }
  const chosen: Row[] = [];
  while (chosen.length < count && open.size > 0) {
    const { row, kin } = [...open]
      .map(([row, kin]) => ({ row, kin, worth: worth(kin) }))
      .reduce((best, other) => (other.worth > best.worth ? other : best));
    open.delete(row);
    chosen.push(row);
    for (const [at, share] of kin.entries()) settled[at] = Math.max(settled[at] ?? 0, share);
    await pause();
  }
  return chosen;
}

// How a learned question is answered. Learned files depend on every step and constant here.
import { sigmoid, softmax } from "../../core/softmax.js";
import { denseRow, type Linear, logitsOf } from "../../stats/linear.js";
import { descriptionLogits, type Landmarks, nearnessOf } from "./centroids.js";
import { type Evidence, type Gate, gateInputs, gateOdds, logSumExp, nearestAmong } from "./gate.js";
import { ngramCounts, ngramRow, type Vocabulary } from "./ngrams.js";

/** What is read from one input. */
export interface Signals {
  text: string;
  embedding: Float32Array;
  /** The log-probabilities that the embedded model gives with no labels, for a head that reads them. */
  reader?: Float32Array;
}

/** All that was learned for one question. Outcomes are numbered as in `outcomesOf`. */
export interface Head {
  embedding: Linear;
  landmarks: Landmarks;
  /** The log of how many rows each outcome had. */
  frequency: readonly number[];
  ngrams?: { vocabulary: Vocabulary; linear: Linear };
  reader?: Linear;
  /** The weight of each set of logits: the embedding's, the landmarks', the frequencies, the n-grams' and the reader's. */
  blend: number[];
  gates: Gate[];
  /** The similarity to the nearest landmark at which an answer is half way to an even spread. */
  unfamiliar?: number;
}

const FAMILIARITY_SCALE = 30;

/** The weighted sum of several sets of logits. A missing set counts as zeros. */
export function blended(sources: readonly (ArrayLike<number> | undefined)[], weights: readonly number[]): Float64Array {
  const logits = new Float64Array(sources[0]?.length ?? 0);
  for (const [index, source] of sources.entries()) {
    const weight = weights[index] ?? 0;
    if (source) for (let i = 0; i < logits.length; i++) logits[i] = (logits[i] ?? 0) + weight * (source[i] ?? 0);
  }
  return logits;
}

/** The probabilities that the evidence comes to, once a head's gates have had their say. */
export function weighed({ gates, unfamiliar }: Pick<Head, "gates" | "unfamiliar">, evidence: Evidence): number[] {
  const outcomes = Array.from(evidence.logits, (_, outcome) => outcome);
  const ungated = outcomes.filter((outcome) => !gates.some((gate) => gate.outcome === outcome));
  const total = logSumExp(evidence.logits, ungated);
  const odds = outcomes.map((outcome) => (evidence.logits[outcome] ?? 0) - total);
  for (const gate of gates) odds[gate.outcome] = gateOdds(gate.weights, gateInputs(evidence, gate, ungated));
  if (unfamiliar === undefined) return softmax(odds);
  const familiar = sigmoid(FAMILIARITY_SCALE * (nearestAmong(evidence, outcomes) - unfamiliar));
  return softmax(odds).map((p) => familiar * p + (1 - familiar) / odds.length);
}

/** The probability of each outcome. */
export function distributionOf(head: Head, { text, embedding, reader }: Signals): number[] {
  const first = logitsOf(head.embedding, denseRow(embedding));
  const nearness = nearnessOf(head.landmarks, embedding, first);
  const ngrams = head.ngrams && logitsOf(head.ngrams.linear, ngramRow(ngramCounts(text), head.ngrams.vocabulary));
  const read = head.reader && reader && logitsOf(head.reader, denseRow(reader));
  const isDescribed = head.gates.some(({ hint }) => hint === "description");
  const described = isDescribed ? (reader ?? descriptionLogits(head.landmarks, embedding)) : [];
  return weighed(head, {
    logits: blended([first, nearness, head.frequency, ngrams, read], head.blend),
    nearness,
    described,
  });
}

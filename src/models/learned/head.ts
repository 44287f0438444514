// How a learned question is answered. Learned files depend on every step and constant here.
import { catchAllOf, outcomesOf, type Question } from "../../core/questions.js";
import { sigmoid, softmax } from "../../core/softmax.js";
import { denseRow, type Linear, logitsOf } from "../../stats/linear.js";
import { type Centroids, descriptionLogits, nearnessOf } from "./centroids.js";
import { type Gate, gateInputs, gateOdds, logSumExp, type OutcomeScores } from "./gate.js";
import { ngramCounts, ngramRow, type Vocabulary } from "./ngrams.js";

export interface TextVector {
  text: string;
  embedding: Float32Array;
}

/** What is read from one input. */
export interface InputFeatures extends TextVector {
  /** The sentences of a text that is longer than one window or, for tags, has several. */
  sentences?: readonly TextVector[];
  /** The log-probabilities that the embedded model gives with no labels, for a head that reads them. */
  reader?: Float32Array;
}

/** All that was learned for one question. Outcomes are numbered as in `outcomesOf`. */
export interface Head {
  embedding: Linear;
  centroids: Centroids;
  /** The log of how many rows each outcome had. */
  frequency: readonly number[];
  ngrams?: { vocabulary: Vocabulary; linear: Linear };
  reader?: Linear;
  /** The weight of each set of logits: the embedding's, the centroids', the frequencies, the n-grams' and the reader's. */
  blend: number[];
  gates: Gate[];
  /** The similarity to the nearest centroid at which an answer is half way to an even spread. */
  unfamiliar?: number;
  /** The weight of each of a long text's `poolingSources`, or of any text's `tagSources`. */
  pooling?: number[];
  /** Set where the rows showed that a long text is best answered from its first window alone. */
  byStart?: true;
}

const FAMILIARITY_SCALE = 30;
/** Texts less similar than this have next to nothing in common. */
export const UNRELATED = 0.28;
/** With no long row to learn from, a long text is answered by its sentences alone. */
export const BY_SENTENCES = [0, 1, 0, 0];
/** The power of a mean that comes near the greatest. Against a no or a catch-all it would grow with length. */
const SHARP = 8;
const LEAST_PROBABILITY = 1e-9;

/** The weighted sum of several sets of logits. A missing set counts as zeros. */
export function blended(sources: readonly (ArrayLike<number> | undefined)[], weights: readonly number[]): Float64Array {
  const logits = new Float64Array(sources[0]?.length ?? 0);
  for (const [index, source] of sources.entries()) {
    const weight = weights[index] ?? 0;
    if (source) for (let i = 0; i < logits.length; i++) logits[i] = (logits[i] ?? 0) + weight * (source[i] ?? 0);
  }
  return logits;
}

/** Each outcome's log-odds, once a head's gates have had their say. */
function gatedLogits(gates: readonly Gate[], scores: OutcomeScores): number[] {
  const outcomes = Array.from(scores.logits, (_, outcome) => outcome);
  const ungated = outcomes.filter((outcome) => !gates.some((gate) => gate.outcome === outcome));
  const total = logSumExp(scores.logits, ungated);
  const odds = outcomes.map((outcome) => (scores.logits[outcome] ?? 0) - total);
  for (const gate of gates) odds[gate.outcome] = gateOdds(gate.weights, gateInputs(scores, gate, ungated));
  return odds;
}

export const familiarityOf = ({ nearness }: Pick<OutcomeScores, "nearness">, unfamiliar: number | undefined): number =>
  unfamiliar === undefined ? 1 : sigmoid(FAMILIARITY_SCALE * (Math.max(...Array.from(nearness)) - unfamiliar));

const evened = (distribution: readonly number[], familiar: number): number[] =>
  distribution.map((p) => familiar * p + (1 - familiar) / distribution.length);

/** The probabilities that the scores come to. */
export const weighed = ({ gates, unfamiliar }: Pick<Head, "gates" | "unfamiliar">, scores: OutcomeScores): number[] =>
  evened(softmax(gatedLogits(gates, scores)), familiarityOf(scores, unfamiliar));

export function scoresOf(head: Head, { text, embedding }: TextVector, reader: Float32Array | undefined): OutcomeScores {
  const first = logitsOf(head.embedding, denseRow(embedding));
  const nearness = nearnessOf(head.centroids, embedding, first);
  const ngrams = head.ngrams && logitsOf(head.ngrams.linear, ngramRow(ngramCounts(text), head.ngrams.vocabulary));
  const read = head.reader && reader && logitsOf(head.reader, denseRow(reader));
  const bySimilarity = !head.reader && head.gates.some(({ hint }) => hint === "description");
  return {
    logits: blended([first, nearness, head.frequency, ngrams, read], head.blend),
    nearness,
    described: bySimilarity ? descriptionLogits(head.centroids, embedding) : (reader ?? []),
  };
}

/** The outcome of a text in which no sentence speaks for another: a no, or the catch-all. -1 if there is none. */
export const backgroundOf = (question: Question): number =>
  outcomesOf(question).indexOf(question.type === "choice" ? (catchAllOf(question) ?? false) : false);

/**
 * A long text's logits: from the whole of it, from its sentences, from its clearest sentences, and a constant for the
 * background outcome. Any one sentence may decide, so an outcome's odds are the mean of its odds in each. Unlike the
 * greatest, the mean does not grow with their number. Unfamiliar sentences speak for nothing.
 */
export function poolingSources(question: Question, head: Head, features: InputFeatures): Float64Array[] {
  const background = backgroundOf(question);
  const unfamiliar = head.unfamiliar && Math.min(head.unfamiliar, UNRELATED);
  const sentences = (features.sentences ?? []).map((sentence) => {
    const scores = scoresOf(head, sentence, features.reader);
    const [distribution, familiar] = [softmax(gatedLogits(head.gates, scores)), familiarityOf(scores, unfamiliar)];
    const odds = distribution.map((p) => (familiar * p) / ((distribution[background] ?? 1 - p) + LEAST_PROBABILITY));
    return { odds, familiar };
  });
  const mostFamiliar = sentences.reduce((most, { familiar }) => Math.max(most, familiar), 0);
  const powerMean = (power: number): number[] => {
    const logOdds = (outcome: number): number =>
      Math.log(
        sentences.reduce((sum, { odds }) => sum + ((odds[outcome] ?? 0) + LEAST_PROBABILITY) ** power, 0) /
          sentences.length,
      ) / power;
    return evened(
      softmax(head.frequency.map((_, outcome) => (outcome === background ? 0 : logOdds(outcome)))),
      mostFamiliar,
    );
  };
  const whole = weighed(head, scoresOf(head, features, features.reader));
  return [
    ...[whole, powerMean(1), powerMean(background < 0 ? SHARP : 1)].map((one) =>
      Float64Array.from(one, (p) => Math.log(p + LEAST_PROBABILITY)),
    ),
    Float64Array.from(whole, (_, outcome) => Number(outcome === background)),
  ];
}

/** The probability of each outcome. */
export function distributionOf(question: Question, head: Head, features: InputFeatures): number[] {
  if (!features.sentences) return weighed(head, scoresOf(head, features, features.reader));
  return softmax([...blended(poolingSources(question, head, features), head.pooling ?? BY_SENTENCES)]);
}

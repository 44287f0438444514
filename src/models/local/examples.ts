// Options by example. The reader sees no examples: how much a text is like them moves the log-odds that it gave.
// `training/fit-examples.js` fits the weights.
import { examplesOf } from "../../core/examples.js";
import { type ChoiceQuestion, catchAllOf, type Question } from "../../core/questions.js";
import { solve } from "../../stats/solve.js";
import type { Embed } from "./engine/embedder.js";
import { sharedWork } from "./engine/remembered.js";
import weights from "./examples.weights.json" with { type: "json" };
import { cosine, FEW_OPTIONS, nearest, optionsOf, wordingVector } from "./shortlist.js";

/** Five choices with the most examples that one may have. */
const REMEMBERED_EXAMPLES = 10_000;

/** So many of the examples and wordings nearest to a text have a vote. */
const VOTERS = 32;
const RIDGE = 0.3;

/** What stands for an outcome. The catch-all has no wording. */
interface Vectors {
  examples: readonly Float32Array[];
  wording?: Float32Array;
}

/** How a text stands to one option's examples. */
export interface Likeness {
  count: number;
  /** The option's share of the votes of the text's neighbours: about 1 for a text that is one of its examples. */
  vote: number;
  /** The cosines to the option's wording, and to the mean of its examples. */
  worded: number;
  central: number;
  /** The length of that mean, which is 1 where all are the same. The more they differ, the more the option covers. */
  tightness: number;
}

/** For a choice's outcomes: first the catch-all, then `optionsOf` it. One with no examples has none. */
export type Likenesses = (Likeness | undefined)[];

/**
 * Kernel ridge regression on a text's neighbours, with the squared cosine. Neighbours that are alike share one vote, so
 * what several options' examples have in common counts for none of them.
 */
function votesOf(passages: readonly Float32Array[], outcomes: readonly Vectors[]): number[] {
  const voters = outcomes
    .flatMap(({ examples, wording }, outcome) =>
      [...examples, ...(wording ? [wording] : [])].map((vector) => ({
        outcome,
        vector,
        near: nearest(passages, vector),
      })),
    )
    .sort((a, b) => b.near - a.near)
    .slice(0, VOTERS);
  const votes = solve(
    voters.map((voter) => [
      ...voters.map((other) => cosine(voter.vector, other.vector) ** 2 + (other === voter ? RIDGE : 0)),
      Math.max(0, voter.near) ** 2,
    ]),
  );
  return outcomes.map((_, outcome) =>
    votes.reduce((sum, vote, at) => sum + (voters[at]?.outcome === outcome ? vote : 0), 0),
  );
}

export function likenessesOf(passages: readonly Float32Array[], outcomes: readonly Vectors[]): Likenesses {
  const votes = votesOf(passages, outcomes);
  return outcomes.map(({ examples, wording }, outcome) => {
    if (examples.length === 0) return undefined;
    const sum = new Float32Array(examples[0]?.length ?? 0);
    for (const vector of examples) for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] ?? 0) + (vector[at] ?? 0);
    const length = Math.sqrt(cosine(sum, sum));
    return {
      count: examples.length,
      vote: votes[outcome] ?? 0,
      worded: wording ? nearest(passages, wording) : 0,
      central: nearest(passages, sum) / length,
      tightness: length / examples.length,
    };
  });
}

/** The names of a choice's outcomes, in the order of `Likenesses`. */
export const namesOf = (question: ChoiceQuestion): (string | undefined)[] => [
  catchAllOf(question),
  ...optionsOf(question).map(([name]) => name),
];

type Compare = (
  question: Question,
  passages: () => Promise<Float32Array[]>,
  signal?: AbortSignal,
) => Promise<Likenesses | undefined>;

/** Compares a text with a question's examples, if it has any. Calls share their vectors. */
export function comparerOf(embed: Embed): Compare {
  const vectorOf = sharedWork(REMEMBERED_EXAMPLES, embed);
  return async (question, passages, signal) => {
    if (question.type !== "choice" || !question.examples) return undefined;
    const texts = namesOf(question).map((name) => (name === undefined ? [] : examplesOf(question, name)));
    if (texts.every((own) => own.length === 0)) return undefined;
    const embedded = (text: string): Promise<Float32Array> => vectorOf(text, signal);
    const outcomes = [undefined, ...optionsOf(question)].map(async (option, at) => ({
      examples: await Promise.all((texts[at] ?? []).map(embedded)),
      wording: option && (await wordingVector(option, embedded)),
    }));
    const [text, ...vectors] = await Promise.all([passages(), ...outcomes]);
    return likenessesOf(text, vectors);
  };
}

/** Each outcome's features. An option with no examples has only what was read, so it is not put at a loss. */
export function exampleFeatures(
  [none = 0, ...logits]: readonly number[],
  [ofNone, ...likenesses]: Likenesses,
): [keyof typeof weights, number[][]] {
  // Where no option's wording fits at all, the wordings may say nothing, and the examples everything.
  const best = Math.max(...logits) - none;
  // The less a text is like any option's examples, the more is left to what was read.
  const familiar = Math.max(0, ...likenesses.map((likeness) => likeness?.central ?? 0));
  const isLong = logits.length > FEW_OPTIONS;
  const options = logits.map((logit, place) => {
    const read = logit - none;
    const likeness = likenesses[place];
    if (!likeness) return [0, read];
    const { count, vote, worded, central, tightness } = likeness;
    const shown = [0, 0, vote, 1, read, read * familiar, best, central, tightness, 1 / count, central / count];
    // A long choice's odds already hold the nearness to the wording, for which examples are the better measure.
    return [...shown, isLong ? worded : 0];
  });
  return [isLong ? "manyOptions" : "fewOptions", [ofNone ? [1, 0, ofNone.vote] : [], ...options]];
}

/** A choice's log-odds, in the order of `Likenesses`, once its examples are counted. */
export function withExamples(logits: readonly number[], likenesses: Likenesses): number[] {
  const [kind, features] = exampleFeatures(logits, likenesses);
  return features.map((own) => own.reduce((sum, feature, index) => sum + feature * (weights[kind][index] ?? 0), 0));
}

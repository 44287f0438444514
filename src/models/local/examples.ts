// Options by example. The reader sees no examples: how much a text is like them moves the log-odds that it gave.
// `training/fit-examples.js` fits the weights.
import { examplesOf } from "../../core/examples.js";
import { type ChoiceQuestion, catchAllOf, type Question } from "../../core/questions.js";
import type { Embed } from "./engine/embedder.js";
import { sharedWork } from "./engine/remembered.js";
import weights from "./examples.weights.json" with { type: "json" };
import { cosine, FEW_OPTIONS, nearest, optionsOf } from "./shortlist.js";

/** Five choices with the most examples that one may have. */
const REMEMBERED_EXAMPLES = 10_000;

/** How a text stands to one option's examples. */
export interface Likeness {
  count: number;
  /** The cosines to the nearest example, and to the mean of them all. */
  closest: number;
  central: number;
  /** The length of that mean, which is 1 where all are the same. The more they differ, the more the option covers. */
  tightness: number;
}

/** For a choice's outcomes: first the catch-all, then `optionsOf` it. One with no examples has none. */
export type Likenesses = (Likeness | undefined)[];

export function likenessOf(passages: readonly Float32Array[], examples: readonly Float32Array[]): Likeness | undefined {
  if (examples.length === 0) return undefined;
  const sum = new Float32Array(examples[0]?.length ?? 0);
  for (const vector of examples) for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] ?? 0) + (vector[at] ?? 0);
  const length = Math.sqrt(cosine(sum, sum));
  return {
    count: examples.length,
    closest: Math.max(0, ...examples.map((vector) => nearest(passages, vector))),
    central: nearest(passages, sum) / length,
    tightness: length / examples.length,
  };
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
    const embedded = texts.map((own) => Promise.all(own.map((example) => vectorOf(example, signal))));
    const [text, ...vectors] = await Promise.all([passages(), ...embedded]);
    return vectors.map((own) => likenessOf(text, own));
  };
}

/** Each outcome's features. An option with no examples has only what was read, so it is not put at a loss. */
export function exampleFeatures(
  [none = 0, ...logits]: readonly number[],
  [ofNone, ...likenesses]: Likenesses,
): [keyof typeof weights, number[][]] {
  // Where no option's wording fits at all, the wordings may say nothing, and the examples everything.
  const best = Math.max(...logits) - none;
  const options = logits.map((logit, place) => {
    const read = logit - none;
    const likeness = likenesses[place];
    if (!likeness) return [0, 0, read];
    const { count, closest, central, tightness } = likeness;
    return [0, 0, 0, 1, read, best, closest ** 2, central, tightness, 1 / count, read / count, central / count];
  });
  return [
    logits.length > FEW_OPTIONS ? "manyOptions" : "fewOptions",
    [ofNone ? [1, ofNone.closest ** 2] : [], ...options],
  ];
}

/** A choice's log-odds, in the order of `Likenesses`, once its examples are counted. */
export function withExamples(logits: readonly number[], likenesses: Likenesses): number[] {
  const [kind, features] = exampleFeatures(logits, likenesses);
  return features.map((own) => own.reduce((sum, feature, index) => sum + feature * (weights[kind][index] ?? 0), 0));
}

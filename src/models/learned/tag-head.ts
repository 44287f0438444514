// How a learned tags question is answered. Its head has one logit for each tag: that tag's own log-odds.
// Learned files depend on every step and constant here.
import { sigmoid } from "../../core/softmax.js";
import { familiarityOf, type Head, type InputFeatures, scoresOf } from "./head.js";

/** A tag's logits for a text and then for each of its sentences, as the sources of its `pooling`. Any one may decide. */
export function tagSources([whole = 0, ...sentences]: readonly number[]): number[] {
  const highest = sentences.reduce((most, logit) => Math.max(most, logit), whole);
  return [whole, highest, Math.log(sentences.length || 1), 1];
}

/**
 * An unfamiliar text keeps its tags, but is unsure of each. Doubt begins only at the edge of what is familiar, since a
 * little of it on every tag would add up to much on the set.
 */
export function tagProbability(logits: readonly number[], pooling: readonly number[], familiar: number): number {
  const logOdds = tagSources(logits).reduce((sum, source, index) => sum + source * (pooling[index] ?? 0), 0);
  const trust = Math.min(1, 2 * familiar);
  return trust * sigmoid(logOdds) + (1 - trust) / 2;
}

/** The probability of each tag. */
export function tagProbabilities(head: Head, features: InputFeatures): number[] {
  const parts = [features, ...(features.sentences ?? [])].map((part) => scoresOf(head, part, undefined));
  const familiar = parts.reduce((most, scores) => Math.max(most, familiarityOf(scores, head.unfamiliar)), 0);
  return head.frequency.map((_, tag) =>
    tagProbability(
      parts.map(({ logits }) => logits[tag] ?? 0),
      head.pooling ?? [],
      familiar,
    ),
  );
}

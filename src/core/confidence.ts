/** The index of the largest value; the lowest index on a tie. */
export function topIndex(values: ArrayLike<number>): number {
  let top = 0;
  for (let index = 1; index < values.length; index++) if ((values[index] ?? 0) > (values[top] ?? 0)) top = index;
  return top;
}

// Float noise is dropped so that a top probability of 0.85 between two options meets a threshold of 0.7.
const tidy = (confidence: number): number => Math.min(1, Math.max(0, Math.round(confidence * 1e12) / 1e12));

/** How far the top option stands above an even spread: 0 when all are equal, 1 when it has everything. */
export function choiceConfidence(probabilities: readonly number[]): number {
  const even = 1 / probabilities.length;
  return even === 1 ? 1 : tidy((Math.max(...probabilities) - even) / (1 - even));
}

/** 1 less the mean distance from the likeliest level, relative to that of an even spread from the middle. */
export function scoreConfidence(probabilities: readonly number[]): number {
  const count = probabilities.length;
  if (count === 1) return 1;
  const top = topIndex(probabilities);
  const spread = probabilities.reduce((sum, p, level) => sum + p * Math.abs(level - top), 0);
  const evenSpread = probabilities.reduce((sum, _, level) => sum + Math.abs(level - (count - 1) / 2), 0) / count;
  return tidy(1 - spread / evenSpread);
}

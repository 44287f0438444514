/** Turns log-odds into probabilities that sum to 1. */
export function softmax(logits: readonly number[]): number[] {
  const top = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - top));
  // Summed from the smallest, so that not even the last digit depends on the order of the outcomes.
  const total = Float64Array.from(weights)
    .sort()
    .reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

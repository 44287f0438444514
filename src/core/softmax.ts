/** Turns log-odds into probabilities that sum to 1. */
export function softmax(logits: readonly number[]): number[] {
  const top = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - top));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

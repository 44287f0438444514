// Weights learned from examples never pick an outcome that had none, and they underrate a catch-all, whose examples
// cannot cover all that it stands for. So each of those has a gate, which gives its odds against all the others.
// Learned files depend on every step and constant here.

export interface Gate {
  outcome: number;
  /** What speaks for the outcome itself: its logit, if it had examples, or else how well its description fits. */
  hint: "logit" | "description";
  /** One for each of the `gateInputs`. */
  weights: number[];
}

/** What is known of one input, for each outcome. */
export interface OutcomeScores {
  logits: ArrayLike<number>;
  /** The similarity to the outcome's nearest centroid. */
  nearness: ArrayLike<number>;
  /** The logit with no labels. */
  described: ArrayLike<number>;
}

const MOST_HINT = 8;

function highest(values: ArrayLike<number>, among: readonly number[]): number {
  let top = Number.NEGATIVE_INFINITY;
  for (const outcome of among) top = Math.max(top, values[outcome] ?? 0);
  return top;
}

export function logSumExp(logits: ArrayLike<number>, among: readonly number[]): number {
  const top = highest(logits, among);
  let sum = 0;
  for (const outcome of among) sum += Math.exp((logits[outcome] ?? 0) - top);
  return top + Math.log(sum);
}

export const nearestAmong = ({ nearness }: Pick<OutcomeScores, "nearness">, among: readonly number[]): number =>
  highest(nearness, among);

/** A constant, then three signs for the gate's outcome: its rivals are far away, none stands out, and its own hint. */
export function gateInputs(scores: OutcomeScores, gate: Omit<Gate, "weights">, rivals: readonly number[]): number[] {
  const { logits, described } = scores;
  const top = Math.exp(highest(logits, rivals) - logSumExp(logits, rivals));
  const hints = gate.hint === "logit" ? logits : described;
  const hint = (hints[gate.outcome] ?? 0) - logSumExp(hints, rivals);
  return [1, 0.5 - nearestAmong(scores, rivals), 1 - top, Math.max(-MOST_HINT, Math.min(MOST_HINT, hint))];
}

export const gateOdds = (weights: readonly number[], inputs: readonly number[]): number =>
  weights.reduce((sum, weight, index) => sum + weight * (inputs[index] ?? 0), 0);

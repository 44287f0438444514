// Multinomial logistic regression by dual coordinate ascent (Shalev-Shwartz and Zhang, 2013). It has no learning rate
// to tune, and as a row soon concerns only a few classes, most passes read and write only those.
import { type FeatureRow, type Linear, range, someLogits } from "./linear.js";
import { seededRandom, shuffled } from "./random.js";

export interface Example {
  /** Best of about unit length. */
  row: FeatureRow;
  /** The right class, from 0. */
  label: number;
  /** How many rows this one counts as. Default: 1. */
  weight?: number;
}

export interface FitOptions {
  classes: number;
  features: number;
  /** The fit minimises `cost × Σ weight × log loss + ½ |weights|²`, so a higher cost follows the rows more closely. */
  cost: number;
  /** The most passes over the rows. It stops sooner once nothing moves. */
  passes?: number;
  /** A step that would move a row's logit by less than this is not taken, which saves most of the writing. */
  negligibleMove?: number;
  /** Awaited every few rows, so that the caller can let other work run, or throw to stop. */
  pause?: () => Promise<void> | void;
}

/** A row with its dual variables: the share of probability that it leaves to each class that still matters to it. */
interface Dual {
  row: FeatureRow;
  cost: number;
  /** How far the row's own logit moves for a unit of share. */
  leverage: number;
  classes: Int32Array;
  shares: Float64Array;
}

/** The bias is the weight of a feature that always has this value. */
const BIAS_FEATURE = 0.3;
const NEGLIGIBLE_SHARE = 5e-4;
/** One pass in this many looks at every class. */
const FULL_PASS_EVERY = 4;
/** The mean move of a row's logits at which a fit has settled. */
const SETTLED = 0.005;

/** Wright's omega: the w for which w + ln w = x. */
function omega(x: number): number {
  if (x < -6) return Math.exp(x);
  let w = x > 1 ? x - Math.log(x) : Math.log1p(Math.exp(x));
  for (let step = 0; step < 2; step++) w *= (1 + x - Math.log(w)) / (1 + w);
  return w;
}

/** Finds the `count` shares that sum to 1 and for which ln(share) + leverage × share − target is the same for all. */
function solveShares(targets: Float64Array, count: number, leverage: number, shares: Float64Array): void {
  let top = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < count; i++) top = Math.max(top, targets[i] ?? 0);
  // Newton's method from the side on which the sum is too great, where it cannot overshoot.
  let shift = top - leverage - Math.log(leverage);
  let sum = 0;
  for (let step = 0; step < 30; step++) {
    let slope = 0;
    sum = 0;
    for (let i = 0; i < count; i++) {
      const x = (targets[i] ?? 0) - shift;
      const w = x < -12 ? 0 : omega(x);
      shares[i] = w;
      sum += w;
      slope += w / (1 + w);
    }
    if (sum - leverage < 1e-3 * slope) break;
    shift += (sum - leverage) / slope;
  }
  let kept = 0;
  for (let i = 0; i < count; i++) {
    if ((shares[i] ?? 0) < NEGLIGIBLE_SHARE * sum) shares[i] = 0;
    kept += shares[i] ?? 0;
  }
  for (let i = 0; i < count; i++) shares[i] = (shares[i] ?? 0) / kept;
}

function addRow({ weights, bias }: Linear, { indices, values }: FeatureRow, to: number, amount: number): void {
  const stride = bias.length;
  for (let i = 0; i < indices.length; i++) {
    const at = (Math.imul(indices[i] ?? 0, stride) + to) | 0;
    weights[at] = (weights[at] ?? 0) + amount * (values[i] ?? 0);
  }
  bias[to] = (bias[to] ?? 0) + amount * BIAS_FEATURE ** 2;
}

/** Gives the step that sets one row's shares to their best, and says how far that moved the row's logits. */
function stepperFor(model: Linear, negligibleMove: number): (dual: Dual, full: boolean) => number {
  const all = range(model.bias.length);
  const targets = new Float64Array(all.length);
  const before = new Float64Array(all.length);
  const after = new Float64Array(all.length);
  return (dual, full) => {
    const classes = full ? all : dual.classes;
    if (classes.length === 1) return 0;
    before.fill(0, 0, classes.length);
    for (let i = 0; i < dual.classes.length; i++) before[full ? (dual.classes[i] ?? 0) : i] = dual.shares[i] ?? 0;
    someLogits(model, dual.row, classes, targets);
    for (let i = 0; i < classes.length; i++) targets[i] = (targets[i] ?? 0) + dual.leverage * (before[i] ?? 0);
    solveShares(targets, classes.length, dual.leverage, after);
    let moved = 0;
    for (let i = 0; i < classes.length; i++) {
      const change = (before[i] ?? 0) - (after[i] ?? 0);
      if (Math.abs(change) * dual.leverage < negligibleMove) after[i] = before[i] ?? 0;
      else {
        addRow(model, dual.row, classes[i] ?? 0, dual.cost * change);
        moved = Math.max(moved, Math.abs(change));
      }
    }
    if (full) dual.classes = all.filter((index) => after[index] !== 0);
    if (full) dual.shares = new Float64Array(dual.classes.length);
    for (let i = 0; i < dual.classes.length; i++) dual.shares[i] = after[full ? (dual.classes[i] ?? 0) : i] ?? 0;
    return moved * dual.leverage;
  };
}

/** L2-regularised logistic regression. The same examples in the same order give the same weights, bit for bit. */
export async function fitLogistic(examples: readonly Example[], options: FitOptions): Promise<Linear> {
  const { classes, features, cost, passes = 200, negligibleMove = 0, pause } = options;
  const model = { weights: new Float32Array(features * classes), bias: new Float32Array(classes) };
  const step = stepperFor(model, negligibleMove);
  const random = seededRandom(1);
  const duals = examples
    .filter(({ weight }) => weight !== 0)
    .map(({ row, label, weight = 1 }) => {
      let squares = BIAS_FEATURE ** 2;
      for (const value of row.values) squares += value * value;
      const leverage = cost * weight * squares;
      return { row, cost: cost * weight, leverage, classes: Int32Array.of(label), shares: Float64Array.of(1) };
    });
  for (let pass = 0; pass < passes; pass++) {
    // The first pass sees early rows before anything is learned, so the second looks at every class again.
    const full = pass === 0 || pass % FULL_PASS_EVERY === 1;
    let moved = 0;
    for (const [index, dual] of shuffled(duals, random).entries()) {
      moved += step(dual, full);
      if (index % 128 === 0) await pause?.();
    }
    if (full && moved <= SETTLED * duals.length) break;
  }
  return model;
}

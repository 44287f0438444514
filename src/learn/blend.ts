// Calibration: a few weights that turn several sets of logits into one set of honest probabilities.
import { blended } from "../models/learned/head.js";
import type { Pause } from "./pacing.js";

export interface Case {
  /** Each source's logit for each outcome. */
  sources: readonly Float64Array[];
  label: number;
  weight?: number;
}

/** What a weight is believed to be before any case is seen, which is what it stays near when cases are few. */
export interface Prior {
  mean: number;
  spread: number;
  /** Whether it may be below zero. */
  signed?: boolean;
}

export function probabilities({ sources }: Case, weights: readonly number[]): Float64Array {
  const values = blended(sources, weights);
  let [top, total] = [Number.NEGATIVE_INFINITY, 0];
  for (let i = 0; i < values.length; i++) top = Math.max(top, values[i] ?? 0);
  for (let i = 0; i < values.length; i++) {
    values[i] = Math.exp((values[i] ?? 0) - top);
    total += values[i] ?? 0;
  }
  for (let i = 0; i < values.length; i++) values[i] = (values[i] ?? 0) / total;
  return values;
}

const lossAt = (probability = 0): number => -Math.log(Math.max(1e-300, probability));

function expected(p: Float64Array, values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < p.length; i++) sum += (p[i] ?? 0) * (values[i] ?? 0);
  return sum;
}

/** The loss at some weights, with its slope and curvature there. */
interface Quadratic {
  loss: number;
  slope: number[];
  curvature: number[][];
}

async function quadraticAt(
  cases: readonly Case[],
  priors: readonly Prior[],
  weights: number[],
  pause: Pause,
): Promise<Quadratic> {
  const offsets = priors.map(({ mean, spread }, j) => ((weights[j] ?? 0) - mean) / spread);
  let loss = offsets.reduce((sum, offset) => sum + offset ** 2 / 2, 0);
  const slope = priors.map(({ spread }, j) => (offsets[j] ?? 0) / spread);
  const curvature = priors.map(({ spread }, j) => priors.map((_, k) => (j === k ? spread ** -2 : 0)));
  for (const [index, one] of cases.entries()) {
    const { sources, label, weight = 1 } = one;
    const p = probabilities(one, weights);
    loss += weight * lossAt(p[label]);
    const means = sources.map((source) => expected(p, source));
    for (const [j, a] of sources.entries()) {
      slope[j] = (slope[j] ?? 0) + weight * ((means[j] ?? 0) - (a[label] ?? 0));
      const row = curvature[j] ?? [];
      for (const [k, b] of sources.entries()) {
        let product = -(means[j] ?? 0) * (means[k] ?? 0);
        for (let i = 0; i < p.length; i++) product += (p[i] ?? 0) * (a[i] ?? 0) * (b[i] ?? 0);
        row[k] = (row[k] ?? 0) + weight * product;
      }
    }
    if (index % 256 === 0) await pause();
  }
  return { loss, slope, curvature };
}

/** The lowest point of the quadratic at which no unsigned weight is negative, found a weight at a time. */
function lowestPoint({ slope, curvature }: Quadratic, priors: readonly Prior[], from: readonly number[]): number[] {
  const to = [...from];
  for (let sweep = 0; sweep < 300; sweep++) {
    for (const [j, row] of curvature.entries()) {
      const here = row.reduce((sum, bend, k) => sum + bend * ((to[k] ?? 0) - (from[k] ?? 0)), slope[j] ?? 0);
      const best = (to[j] ?? 0) - here / (row[j] ?? 1);
      to[j] = priors[j]?.signed ? best : Math.max(0, best);
    }
  }
  return to;
}

/** The likeliest weight of each source, by Newton's method. */
export async function fitBlend(cases: readonly Case[], priors: readonly Prior[], pause: Pause): Promise<number[]> {
  let weights = priors.map(({ mean }) => mean);
  let quadratic = await quadraticAt(cases, priors, weights, pause);
  let stride = 1;
  for (let step = 0; step < 40; step++) {
    const target = lowestPoint(quadratic, priors, weights);
    const tried = weights.map((weight, j) => weight + stride * ((target[j] ?? 0) - weight));
    if (tried.every((weight, j) => Math.abs(weight - (weights[j] ?? 0)) < 0.005)) break;
    const there = await quadraticAt(cases, priors, tried, pause);
    if (there.loss < quadratic.loss) [weights, quadratic, stride] = [tried, there, 1];
    else stride /= 2;
  }
  return weights;
}

// Whether a sample of unit vectors could be a mix, in any shares, of groups that are known by their means. Two signs
// speak against it: its mean is far from that of the nearest mix, and its vectors are further from the means than usual.

import { topIndex } from "../core/confidence.js";
import { sum } from "./sum.js";

export interface Group {
  mean: Float32Array;
  /** How many vectors the mean is of. */
  count: number;
  /** The usual cosine to the mean, of a new vector that is nearer to it than to the others. */
  nearness: number;
}

export interface Departure {
  /** From the nearest mix to the sample's mean. */
  direction: Float64Array;
  /** Its squared length beyond what chance gives, as a share of the sample's own variance. */
  size: number;
  /** Standard normal, or lower, if the sample is such a mix. */
  z: number;
}

type Vector = Float32Array | Float64Array;

export function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

/** Adds a multiple of `other` to `vector`, in place. */
function add(vector: Float64Array, times: number, other: Vector): Float64Array {
  for (let i = 0; i < vector.length; i++) vector[i] = (vector[i] ?? 0) + times * (other[i] ?? 0);
  return vector;
}

const minus = (a: Vector, b: Vector): Float64Array => add(Float64Array.from(a), -1, b);

/** Takes out of a vector, in place, all that lies along some orthonormal axes. */
const without = (vector: Float64Array, axes: readonly Vector[]): Float64Array =>
  axes.reduce((rest: Float64Array, axis) => add(rest, -dot(rest, axis), axis), vector);

/** Orthonormal axes that span the vectors, by Gram and Schmidt's method. */
function axesOf(vectors: readonly Vector[]): Float64Array[] {
  const axes: Float64Array[] = [];
  for (const vector of vectors) {
    const rest = without(Float64Array.from(vector), axes);
    const length = Math.sqrt(dot(rest, rest));
    if (length > 1e-6) axes.push(rest.map((value) => value / length));
  }
  return axes;
}

const unit = (vector: Vector): Float64Array => axesOf([vector])[0] ?? Float64Array.from(vector);

function meanOf(vectors: readonly Vector[]): Float64Array {
  const mean = new Float64Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) add(mean, 1 / vectors.length, vector);
  return mean;
}

function nearestOf(directions: readonly Vector[], vector: Vector): { at: number; cosine: number } {
  const cosines = directions.map((direction) => dot(direction, vector));
  return { at: topIndex(cosines), cosine: Math.max(...cosines) };
}

/** More hardly change the usual nearness. */
const MOST_TRIED = 2000;

/** The groups that some lists of vectors are, each of two or more in a random order. */
export function groupsFrom(lists: readonly (readonly Vector[])[]): Group[] {
  const means = lists.map(meanOf);
  const directions = means.map(unit);
  const share = Math.min(1, MOST_TRIED / sum(lists.map(({ length }) => length)));
  // Each is tried as if it were new: against its own group's mean without it.
  const tried = lists.flatMap((vectors, at) =>
    vectors.slice(0, Math.ceil(share * vectors.length)).map((vector) => {
      const others = add(Float64Array.from(means[at] ?? []), -1 / vectors.length, vector);
      return nearestOf(directions.with(at, unit(others)), vector);
    }),
  );
  const overall = sum(tried.map(({ cosine }) => cosine)) / tried.length;
  return means.map((mean, at) => {
    const cosines = [overall, ...tried.filter((one) => one.at === at).map(({ cosine }) => cosine)];
    return { mean: Float32Array.from(mean), count: lists[at]?.length ?? 0, nearness: sum(cosines) / cosines.length };
  });
}

const STEPS_A_GROUP = 8;

/** The groups in the mix that is nearest to `target`, by pairwise Frank–Wolfe steps, and the way from it to `target`. */
function nearestMix(groups: readonly Group[], target: Vector): [(Group & { share: number })[], Float64Array] {
  const total = sum(groups.map(({ count }) => count));
  const parts = groups.map((group) => ({ ...group, share: group.count / total, pull: 0 }));
  const gap = parts.reduce((rest: Float64Array, { mean, share }) => add(rest, -share, mean), Float64Array.from(target));
  for (let step = 0; step < STEPS_A_GROUP * parts.length; step++) {
    for (const part of parts) part.pull = dot(part.mean, gap);
    const to = parts.reduce((a, b) => (b.pull > a.pull ? b : a));
    const from = parts.filter(({ share }) => share > 0).reduce((a, b) => (b.pull < a.pull ? b : a));
    if (to.pull - from.pull < 1e-9) break;
    const way = minus(to.mean, from.mean);
    const moved = Math.min(from.share, (to.pull - from.pull) / dot(way, way));
    to.share += moved;
    from.share -= moved;
    add(gap, -moved, way);
  }
  return [parts.filter(({ share }) => share > 0), gap];
}

const PAIRS_A_VECTOR = 16;

/** In how many dimensions of equal variance centred vectors would vary as these do, by Satterthwaite's rule. */
function freedomOf(centred: readonly Vector[]): number {
  const variance = sum(centred.map((one) => dot(one, one))) / centred.length;
  const squares = centred.flatMap((one, at) =>
    centred.slice(at + 1, at + 1 + PAIRS_A_VECTOR).map((other) => dot(one, other) ** 2),
  );
  return Math.max(1, variance ** 2 / (sum(squares) / squares.length) || 1);
}

/** How much further than usual the vectors are from their nearest means, on average, in standard deviations. */
function remotenessOf(sample: readonly Vector[], groups: readonly Group[]): number {
  const directions = groups.map(({ mean }) => unit(mean));
  const gaps = sample
    .map((one) => nearestOf(directions, one))
    .map(({ at, cosine }) => (groups[at]?.nearness ?? 0) - cosine);
  const mean = sum(gaps) / gaps.length;
  return mean / Math.max(1e-9, Math.sqrt(sum(gaps.map((gap) => (gap - mean) ** 2)) / gaps.length));
}

/** How far a sample, of two vectors or more, is from every mix of the groups. */
export function departureOf(sample: readonly Vector[], groups: readonly Group[]): Departure {
  const mean = meanOf(sample);
  const [parts, direction] = nearestMix(groups, mean);
  // Chance along these axes went into the shares, so only the rest of it can make the gap.
  const mix = minus(mean, direction);
  const fitted = axesOf(parts.slice(1).map((part) => minus(part.mean, mix)));
  const rest = sample.map((vector) => without(minus(vector, mean), fitted));
  const variance = sum(rest.map((one) => dot(one, one))) / (sample.length - 1);
  const byChance = 1 / sample.length + sum(parts.map(({ share, count }) => share ** 2 / count));
  const found = dot(direction, direction) / Math.max(variance, 1e-9);
  // What is new makes the sample vary along the gap, which would pass for a wider spread of chance.
  const along = axesOf([direction]);
  const spread = 2 / 9 / freedomOf(rest.map((one) => without(one, along)));
  // Wilson and Hilferty's normal form of a chi-square.
  const ofMean = (Math.cbrt(found / byChance) - 1 + spread) / Math.sqrt(spread);
  const ofNearness = remotenessOf(sample, groups) / Math.sqrt(byChance);
  // Stouffer's sum. The mean tells more, but for few rows or a broad topic.
  return { direction, size: found - byChance, z: (2 * ofMean + ofNearness) / Math.sqrt(5) };
}

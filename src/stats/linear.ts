/** The features of one input that are not zero: `values[i]` is that of feature `indices[i]`. */
export interface FeatureRow {
  indices: Int32Array;
  values: Float32Array;
}

/** One logit a class, linear in the features. */
export interface Linear {
  /** The weight of feature f for class c is at `f × classes + c`. */
  weights: Float32Array;
  /** One for each class. */
  bias: Float32Array;
}

const ranges = new Map<number, Int32Array>();

/** 0, 1, … `length` − 1. It is shared, so it must not be changed. */
export function range(length: number): Int32Array {
  const known = ranges.get(length) ?? Int32Array.from({ length }, (_, index) => index);
  ranges.set(length, known);
  return known;
}

/** A row in which every feature has a value, such as an embedding. */
export const denseRow = (values: Float32Array): FeatureRow => ({ indices: range(values.length), values });

/** Writes the logit of `classes[i]` to `into[i]`. Learning spends most of its time here. */
export function someLogits(model: Linear, row: FeatureRow, classes: Int32Array, into: Float64Array): void {
  const { weights, bias } = model;
  const { indices, values } = row;
  const stride = bias.length;
  // Four classes share each read of the row, and their sums do not wait for one another.
  for (let at = 0; at < classes.length; at += 4) {
    const a = classes[at] ?? 0;
    const b = at + 1 < classes.length ? (classes[at + 1] ?? 0) : a;
    const c = at + 2 < classes.length ? (classes[at + 2] ?? 0) : a;
    const d = at + 3 < classes.length ? (classes[at + 3] ?? 0) : a;
    let sumA = bias[a] ?? 0;
    let sumB = bias[b] ?? 0;
    let sumC = bias[c] ?? 0;
    let sumD = bias[d] ?? 0;
    for (let i = 0; i < indices.length; i++) {
      const base = Math.imul(indices[i] ?? 0, stride);
      const value = values[i] ?? 0;
      sumA += value * (weights[(base + a) | 0] ?? 0);
      sumB += value * (weights[(base + b) | 0] ?? 0);
      sumC += value * (weights[(base + c) | 0] ?? 0);
      sumD += value * (weights[(base + d) | 0] ?? 0);
    }
    into[at] = sumA;
    if (at + 1 < classes.length) into[at + 1] = sumB;
    if (at + 2 < classes.length) into[at + 2] = sumC;
    if (at + 3 < classes.length) into[at + 3] = sumD;
  }
}

/** Each class's logit for a row. It reads the weights in order and once, since an answer finds none in the cache. */
export function logitsOf({ weights, bias }: Linear, { indices, values }: FeatureRow): Float64Array {
  const logits = new Float64Array(bias);
  const classes = bias.length;
  let i = 0;
  for (; i + 4 <= indices.length; i += 4) {
    const a = Math.imul(indices[i] ?? 0, classes);
    const b = Math.imul(indices[i + 1] ?? 0, classes);
    const c = Math.imul(indices[i + 2] ?? 0, classes);
    const d = Math.imul(indices[i + 3] ?? 0, classes);
    const valueA = values[i] ?? 0;
    const valueB = values[i + 1] ?? 0;
    const valueC = values[i + 2] ?? 0;
    const valueD = values[i + 3] ?? 0;
    for (let k = 0; k < classes; k++) {
      const first = valueA * (weights[(a + k) | 0] ?? 0) + valueB * (weights[(b + k) | 0] ?? 0);
      const second = valueC * (weights[(c + k) | 0] ?? 0) + valueD * (weights[(d + k) | 0] ?? 0);
      logits[k] = (logits[k] ?? 0) + first + second;
    }
  }
  for (; i < indices.length; i++) {
    const base = Math.imul(indices[i] ?? 0, classes);
    for (let k = 0; k < classes; k++) logits[k] = (logits[k] ?? 0) + (values[i] ?? 0) * (weights[base + k] ?? 0);
  }
  return logits;
}

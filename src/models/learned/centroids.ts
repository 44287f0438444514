// Learned files depend on every step and constant here.
import { catchAllOf, type Question } from "../../core/questions.js";

/** For each outcome, unit vectors that stand for it: the embeddings of its wordings, then its clusters' centres. */
export type Centroids = Float32Array[][];

/** Only the likeliest outcomes are looked at closely, so a head's cost hardly grows with the number of options. */
const SHORTLIST = 6;
/** Turns a similarity to a description into a logit. */
const DESCRIPTION_SCALE = 20;

/** The dot product, in four sums that do not wait for one another. */
export function similarity(a: Float32Array, b: Float32Array): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let i = 0;
  for (; i + 4 <= a.length; i += 4) {
    first += (a[i] ?? 0) * (b[i] ?? 0);
    second += (a[i + 1] ?? 0) * (b[i + 1] ?? 0);
    third += (a[i + 2] ?? 0) * (b[i + 2] ?? 0);
    fourth += (a[i + 3] ?? 0) * (b[i + 3] ?? 0);
  }
  for (; i < a.length; i++) first += (a[i] ?? 0) * (b[i] ?? 0);
  return first + second + third + fourth;
}

export function meanOf(vectors: readonly Float32Array[]): Float32Array {
  const sum = new Float64Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) for (let i = 0; i < sum.length; i++) sum[i] = (sum[i] ?? 0) + (vector[i] ?? 0);
  return new Float32Array(sum.map((total) => total / vectors.length));
}

/** The mean, at unit length. */
export function directionOf(vectors: readonly Float32Array[]): Float32Array {
  const mean = meanOf(vectors);
  const length = Math.sqrt(similarity(mean, mean)) || 1;
  return mean.map((value) => value / length);
}

/** The similarity to each outcome's nearest centroid. Outcomes off the shortlist get the lowest of those on it. */
export function nearnessOf(centroids: Centroids, embedding: Float32Array, logits: ArrayLike<number>): Float64Array {
  const shortlist: number[] = [];
  for (let outcome = 0; outcome < centroids.length; outcome++) {
    if (centroids[outcome]?.length === 0) continue;
    let place = shortlist.length;
    while (place > 0 && (logits[shortlist[place - 1] ?? 0] ?? 0) < (logits[outcome] ?? 0)) place--;
    if (place < SHORTLIST) shortlist.splice(place, 0, outcome);
    if (shortlist.length > SHORTLIST) shortlist.pop();
  }
  const nearest = shortlist.map((outcome) =>
    Math.max(...(centroids[outcome] ?? []).map((centroid) => similarity(embedding, centroid))),
  );
  const nearness = new Float64Array(centroids.length).fill(Math.min(1, ...nearest));
  for (const [place, outcome] of shortlist.entries()) nearness[outcome] = nearest[place] ?? 0;
  return nearness;
}

/** Each outcome's logit from its description alone. */
export function descriptionLogits(centroids: Centroids, embedding: Float32Array): number[] {
  return centroids.map(([description]) => (description ? DESCRIPTION_SCALE * similarity(embedding, description) : 0));
}

/** `card_arrival` and `AddToPlaylist` as words. */
const spokenName = (name: string): string =>
  name
    .replace(/(?<=\p{Ll})(?=\p{Lu})|[_/.-]+/gu, " ")
    .trim()
    .toLowerCase() || name;

/** For each outcome, what the question itself says of it, the fullest wording first. */
export function wordingsOf(question: Question): string[][] {
  if (question.type === "score") return question.levels.map((level) => [level]);
  if (question.type === "predicate") {
    const { false: no, true: yes = question.instructions } = question.options ?? {};
    return [no === undefined ? [] : [no], [yes]];
  }
  const catchAll = question.type === "choice" ? catchAllOf(question) : undefined;
  return Object.entries(question.options).map(([name, description]) => {
    // "None of these" is no example of what a catch-all is given.
    if (name === catchAll) return [];
    const spoken = spokenName(name);
    return description === null || spokenName(description) === spoken ? [spoken] : [description, spoken];
  });
}

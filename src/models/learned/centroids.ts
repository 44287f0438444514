// Learned files depend on every step and constant here.

/** For each outcome, unit vectors that stand for it: its description's embedding, then its clusters' centres. */
export type Landmarks = Float32Array[][];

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

/** The similarity to each outcome's nearest landmark. Outcomes off the shortlist get the lowest of those on it. */
export function nearnessOf(landmarks: Landmarks, embedding: Float32Array, logits: ArrayLike<number>): Float64Array {
  const shortlist: number[] = [];
  for (let outcome = 0; outcome < landmarks.length; outcome++) {
    if (landmarks[outcome]?.length === 0) continue;
    let place = shortlist.length;
    while (place > 0 && (logits[shortlist[place - 1] ?? 0] ?? 0) < (logits[outcome] ?? 0)) place--;
    if (place < SHORTLIST) shortlist.splice(place, 0, outcome);
    if (shortlist.length > SHORTLIST) shortlist.pop();
  }
  const nearest = shortlist.map((outcome) =>
    Math.max(...(landmarks[outcome] ?? []).map((landmark) => similarity(embedding, landmark))),
  );
  const nearness = new Float64Array(landmarks.length).fill(Math.min(1, ...nearest));
  for (const [place, outcome] of shortlist.entries()) nearness[outcome] = nearest[place] ?? 0;
  return nearness;
}

/** Each outcome's logit from its description alone. */
export function descriptionLogits(landmarks: Landmarks, embedding: Float32Array): number[] {
  return landmarks.map(([description]) => (description ? DESCRIPTION_SCALE * similarity(embedding, description) : 0));
}

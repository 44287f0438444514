// A bound is only sound on rows that had no part in the head, its calibration or the choice of its features.
import { seededRandom } from "../stats/random.js";

/** How many of `rows` labelled rows certify: half of a few, a third of some hundreds, a tenth of very many. */
export function heldCount(rows: number, maxError: number): number {
  // The rule of three: so many rows, all right, just pass.
  const fewest = Math.ceil(3 / maxError);
  return Math.floor(Math.min(Math.max(rows / 3, Math.min(rows / 2, 4 * fewest)), Math.max(rows / 10, 20 * fewest)));
}

/**
 * Sets rows aside to certify. They must come in a random order, and only those that were picked at random qualify.
 * The bound is about rows as they arrive, so `repeats` has the same share of every row's further copies, whichever side
 * the first is on.
 */
export function holdOut<T extends { draws: number }>(
  rows: readonly T[],
  maxError: number,
): { training: T[]; held: T[]; repeats: T[] } {
  const drawn = rows.filter(({ draws }) => draws > 0);
  const held = new Set(drawn.slice(0, heldCount(rows.length, maxError)));
  const random = seededRandom(1);
  const repeats = drawn
    .flatMap((row) => Array<T>(row.draws - 1).fill(row))
    .filter(() => random() < held.size / drawn.length);
  return { training: rows.filter((row) => !held.has(row)), held: [...held], repeats };
}

/** How many more random labels it takes for `wanted` rows to be held out, where there are `rows`, `random` of them random. */
export function labelsToHold(wanted: number, rows: number, random: number, maxError: number): number {
  let more = Math.max(1, wanted - random);
  while (heldCount(rows + more, maxError) < wanted) more++;
  return more;
}

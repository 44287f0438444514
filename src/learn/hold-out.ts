// A bound is only sound on rows that had no part in the head, its calibration or the choice of its features.

/** How many of `rows` labelled rows certify: half of a few, a third of some hundreds, a tenth of very many. */
export function heldCount(rows: number, maxError: number): number {
  // The rule of three: so many rows, all right, just pass.
  const fewest = Math.ceil(3 / maxError);
  return Math.floor(Math.min(Math.max(rows / 3, Math.min(rows / 2, 4 * fewest)), Math.max(rows / 10, 20 * fewest)));
}

/** Sets rows aside to certify. They must come in a random order, and only those that were picked at random qualify. */
export function holdOut<T extends { random: boolean }>(
  rows: readonly T[],
  maxError: number,
): { training: T[]; held: T[] } {
  const held = new Set(rows.filter(({ random }) => random).slice(0, heldCount(rows.length, maxError)));
  return { training: rows.filter((row) => !held.has(row)), held: [...held] };
}

/** How many more random labels it takes for `wanted` rows to be held out, where there are `rows`, `random` of them random. */
export function labelsToHold(wanted: number, rows: number, random: number, maxError: number): number {
  let more = Math.max(1, wanted - random);
  while (heldCount(rows + more, maxError) < wanted) more++;
  return more;
}

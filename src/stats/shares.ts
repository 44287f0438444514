// Whether shares differ between two samples by more than chance.
import { sum } from "./sum.js";

export interface Share {
  count: number;
  of: number;
}

/** Fisher's exact test, two-sided: the chance of a split of the counts that is no likelier than this one. */
export function fisherTest(a: Share, b: Share): number {
  const hits = a.count + b.count;
  const mode = Math.floor(((hits + 1) * (a.of + 1)) / (a.of + b.of + 2));
  const rise = (k: number): number => ((hits - k) * (a.of - k)) / ((k + 1) * (b.of - hits + k + 1));
  // Each split's chance over the likeliest one's, as far as that is more than nothing.
  const chances = new Map<number, number>();
  for (let k = mode, chance = 1; chance > 1e-30; chance *= rise(k++)) chances.set(k, chance);
  for (let k = mode, chance = 1; chance > 1e-30; chance /= rise(--k)) chances.set(k, chance);
  const seen = (chances.get(a.count) ?? 0) * (1 + 1e-7);
  const all = [...chances.values()];
  return sum(all.filter((chance) => chance <= seen)) / sum(all);
}

/** Holm's correction: the tests that stand, such that any of them stands by chance with a probability of at most `risk`. */
export function standing<Test extends { pValue: number }>(tests: readonly Test[], risk: number): Test[] {
  const sorted = tests.toSorted((a, b) => a.pValue - b.pValue);
  const firstFailed = sorted.findIndex(({ pValue }, rank) => pValue > risk / (sorted.length - rank));
  return firstFailed < 0 ? sorted : sorted.slice(0, firstFailed);
}

import { similarity } from "../models/learned/centroids.js";
import type { LabelledText } from "./data-sets.js";
import type { Pause } from "./pacing.js";

const FOLDS = 5;
/** More out-of-fold rows than this say nothing new, so further folds are not fitted. */
const ENOUGH_ROWS = 1800;
/** Rows this similar are taken for rewordings or translations of one another. */
const NEAR_COPIES = 0.85;
const LARGEST_GROUP = 12;
/** The most pairs of rows that are compared. */
const MOST_PAIRS = 2e6;

export interface Fold<T> {
  training: T[];
  held: T[];
}

/** Joins the most similar rows first, into groups of at most half a fold. Each row is compared with `reach` others. */
async function groupsOf<T extends LabelledText>(rows: readonly T[], reach: number, pause: Pause): Promise<T[][]> {
  const pairs: { a: T; b: T; closeness: number }[] = [];
  for (const [index, a] of rows.entries()) {
    for (const b of rows.slice(Math.max(0, index - reach), index)) {
      const closeness = similarity(a.embedding, b.embedding);
      if (closeness >= NEAR_COPIES) pairs.push({ a, b, closeness });
    }
    await pause();
  }
  const groupOf = new Map(rows.map((row) => [row, [row]]));
  for (const { a, b } of pairs.sort((one, other) => other.closeness - one.closeness)) {
    const [ours = [], theirs = []] = [groupOf.get(a), groupOf.get(b)];
    if (ours === theirs || ours.length + theirs.length > Math.min(LARGEST_GROUP, rows.length / (2 * FOLDS))) continue;
    ours.push(...theirs);
    for (const row of theirs) groupOf.set(row, ours);
  }
  return [...new Set(groupOf.values())];
}

/**
 * Cross-validation folds that spread each label evenly. Near copies share a fold: a row whose near copy was learned
 * would flatter every feature that remembers. The rows must come in a random order, which is kept.
 */
export async function foldsOf<T extends LabelledText>(rows: readonly T[], pause: Pause): Promise<Fold<T>[]> {
  const foldOf = new Map<T, number>();
  for (const label of new Set(rows.map((row) => row.label))) {
    const own = rows.filter((row) => row.label === label);
    const sizes = Array.from({ length: FOLDS }, () => 0);
    // Each label starts where the last left off, so that labels of one row do not all land in one fold.
    const first = foldOf.size;
    for (const group of await groupsOf(own, Math.ceil(MOST_PAIRS / rows.length), pause)) {
      const smallest = sizes.indexOf(Math.min(...sizes));
      sizes[smallest] = (sizes[smallest] ?? 0) + group.length;
      for (const row of group) foldOf.set(row, (first + smallest) % FOLDS);
    }
  }
  const count = Math.min(FOLDS, Math.ceil((FOLDS * ENOUGH_ROWS) / rows.length));
  const folds = Array.from({ length: count }, (_, fold) => ({
    training: rows.filter((row) => foldOf.get(row) !== fold),
    held: rows.filter((row) => foldOf.get(row) === fold),
  }));
  return folds.filter(({ held }) => held.length > 0);
}

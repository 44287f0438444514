import type { Known } from "./examples.js";

const FOLDS = 5;
/** More out-of-fold rows than this say nothing new, so further folds are not fitted. */
const ENOUGH_ROWS = 3000;

export interface Fold<T> {
  training: T[];
  held: T[];
}

/** Cross-validation folds that spread each label evenly. The rows must come in a random order, which is kept. */
export function foldsOf<T extends Pick<Known, "label">>(rows: readonly T[]): Fold<T>[] {
  const foldOf = new Map(rows.toSorted((a, b) => a.label - b.label).map((row, index) => [row, index % FOLDS]));
  const count = Math.min(FOLDS, rows.length, Math.ceil((FOLDS * ENOUGH_ROWS) / rows.length));
  return Array.from({ length: count }, (_, fold) => ({
    training: rows.filter((row) => foldOf.get(row) !== fold),
    held: rows.filter((row) => foldOf.get(row) === fold),
  }));
}

/** One labelled answer, as far as a threshold sees it. */
export interface Graded {
  confidence: number;
  correct: boolean;
}

/** What comes of answering only from a confidence of `threshold`. */
export interface Cut {
  threshold: number;
  answered: number;
  errors: number;
}

/** A number of few digits that is at most `value` and above `floor`, so that a printed threshold cuts as the exact one does. */
function shortened(value: number, floor: number): number {
  for (let scale = 1e4; scale <= 1e12; scale *= 10) {
    const nearest = Math.round(value * scale);
    const below = (nearest / scale <= value ? nearest : nearest - 1) / scale;
    if (below > floor) return below;
  }
  return value;
}

/**
 * The cuts from the surest rows down to all of them, at most about `most`. No threshold can part rows of equal
 * confidence, so no cut does.
 */
export function cutsOf(rows: readonly Graded[], most: number): Cut[] {
  const sorted = rows.toSorted((a, b) => b.confidence - a.confidence);
  const step = Math.ceil(sorted.length / most);
  const cuts: Cut[] = [];
  let errors = 0;
  for (const [index, { confidence, correct }] of sorted.entries()) {
    if (!correct) errors++;
    const next = sorted[index + 1]?.confidence;
    const due = next === undefined || index + 1 - (cuts.at(-1)?.answered ?? 0) >= step;
    if (due && next !== confidence) {
      cuts.push({ threshold: shortened(confidence, next ?? -1), answered: index + 1, errors });
    }
  }
  return cuts;
}

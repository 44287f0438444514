// The reader is some fifty times slower than the other features, so it first has to show promise on a few rows.

const ROWS_A_ROUND = 4;
const MOST_ROUNDS = 20;
/** The reader is worth reading while it makes at most this many times the errors of the other features. */
const ERROR_RATIO = 1.4;
/** Below this error there is nothing left for the reader to add. */
const LITTLE_ERROR = 0.03;
/** How many standard errors settle the matter. */
const SURE = 1.5;

/**
 * Whether the reader, with no labels, comes near the other features, which got `right` right and `wrong` wrong.
 * It reads from both alike, since the few wrong ones say the most, and stops as soon as the answer is plain.
 */
export async function readerShowsPromise<T>(
  right: readonly T[],
  wrong: readonly T[],
  readsRight: (row: T) => Promise<boolean>,
): Promise<boolean> {
  const total = right.length + wrong.length;
  // Two errors are added, so that a few rows without any do not pass for proof.
  const error = (wrong.length + 2) / (total + 4);
  if (error < LITTLE_ERROR) return false;
  for (let round = 1; ; round++) {
    const read = round * ROWS_A_ROUND;
    const strata = await Promise.all(
      [right, wrong].map(async (rows) => {
        const verdicts = await Promise.all(rows.slice(0, read).map(readsRight));
        const misses = verdicts.filter((verdict) => !verdict).length;
        const smoothed = (misses + 1) / (verdicts.length + 2);
        const share = rows.length / total;
        return {
          error: (share * misses) / (verdicts.length || 1),
          variance: (share ** 2 * smoothed * (1 - smoothed)) / (verdicts.length + 2),
        };
      }),
    );
    const excess = strata.reduce((sum, stratum) => sum + stratum.error, 0) - ERROR_RATIO * error;
    const doubt = SURE * Math.sqrt(strata.reduce((sum, stratum) => sum + stratum.variance, 0));
    if (Math.abs(excess) > doubt || round === MOST_ROUNDS) return excess < 0;
    // With every row read and no clear loss, there are too few to go without it.
    if (read >= Math.max(right.length, wrong.length)) return true;
  }
}

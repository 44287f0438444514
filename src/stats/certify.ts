import { InvalidRequestError } from "../core/errors.js";
import { binomialTail } from "./binomial.js";
import { type Cut, cutsOf, type Graded } from "./cuts.js";

/** The chance that a certificate is wrong. */
const RISK = 0.05;
const MOST_CUTS = 1000;
/** How many times today's labels an estimate of the missing ones may come to. */
const MOST_GROWTH = 20;

/** With 95% confidence, at most `maxError` of the answers with a confidence of `threshold` or more are wrong. */
export interface Certified extends Cut {
  certified: true;
  maxError: number;
  rows: number;
  /** The share of the rows that reach the threshold. */
  coverage: number;
  /** The share of those that are wrong. */
  error: number;
}

export interface Uncertified {
  certified: false;
  maxError: number;
  rows: number;
  /** About how many more labels like these would do. Left out when the surest answers are wrong too often. */
  moreLabels?: number;
}

export type Certificate = Certified | Uncertified;

/** The fewest rows that pass a test, which they do only if all are right. */
const fewestRows = (maxError: number, risk: number): number => Math.ceil(Math.log(risk) / Math.log1p(-maxError));

/**
 * The last cut that passes, going from the surest rows down. A passed test hands its risk on and a failed one loses it,
 * so the sequence as a whole is wrong with a chance of at most `RISK` (the fallback procedure of Wiens, 2003).
 *
 * With one start, an early one would end at a single unlucky row and a late one would miss a model that is sure of
 * few rows. So the risk is paid in at sizes that double, which depend on the number of rows and never on their labels.
 */
function lastPassing(cuts: readonly Cut[], maxError: number): Cut | undefined {
  const rows = cuts.at(-1)?.answered ?? 0;
  const starts = Math.max(1, Math.floor(Math.log2(rows / fewestRows(maxError, RISK))));
  const firstStart = fewestRows(maxError, RISK / starts);
  let [started, risk] = [0, 0];
  let passing: Cut | undefined;
  for (const cut of cuts) {
    for (; started < starts && cut.answered >= firstStart * 2 ** started; started++) risk += RISK / starts;
    if (risk > 0 && binomialTail(cut.errors, cut.answered, maxError) <= risk) passing = cut;
    else risk = 0;
  }
  return passing;
}

/** How many more rows would pass if they were right as often as these. */
function missingLabels(cuts: readonly Cut[], maxError: number): number | undefined {
  const rows = cuts.at(-1)?.answered ?? 0;
  const fewest = fewestRows(maxError, RISK);
  // The few surest rows are often all right by luck, which says nothing about rows to come.
  const telling = cuts.filter(({ answered }) => answered >= Math.min(rows, Math.max(20, fewest / 2)));
  for (let total = Math.max(rows + 1, fewest); total <= MOST_GROWTH * rows; total = Math.ceil(total * 1.05)) {
    const grown = (count: number): number => Math.ceil((count * total) / rows);
    const projected = telling.map((cut) => ({ ...cut, answered: grown(cut.answered), errors: grown(cut.errors) }));
    if (lastPassing(projected, maxError)) return total - rows;
  }
  return rows < fewest ? fewest - rows : undefined;
}

/**
 * The threshold that answers the most rows while the error among them stays under `maxError`, with 95% confidence.
 * The rows must be a random sample of the input, and not what the model was trained on.
 */
export function certify(rows: readonly Graded[], maxError: number): Certificate {
  if (!(maxError > 0 && maxError < 1)) {
    throw new InvalidRequestError(
      `an error bound of ${maxError} cannot be certified\nGive one between 0 and 1, such as 0.05.`,
    );
  }
  const cuts = cutsOf(rows, MOST_CUTS);
  const cut = lastPassing(cuts, maxError);
  const asked = { maxError, rows: rows.length };
  if (cut)
    return {
      certified: true,
      ...asked,
      ...cut,
      coverage: cut.answered / rows.length,
      error: cut.errors / cut.answered,
    };
  const moreLabels = missingLabels(cuts, maxError);
  return { certified: false, ...asked, ...(moreLabels !== undefined && { moreLabels }) };
}

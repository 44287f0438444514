import { InvalidRequestError } from "../core/errors.js";
import { binomialTail } from "./binomial.js";
import { type Cut, cutsOf, type Graded } from "./cuts.js";

/** The chance that a certificate is wrong. */
export const RISK = 0.05;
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
  /** The model that it is of, as `answererOf` names it. */
  of?: string;
}

export interface Uncertified {
  certified: false;
  maxError: number;
  rows: number;
  /** About how many more labels like these would do. Left out when the surest answers are wrong too often. */
  moreLabels?: number;
  /** Those that answered, where the obstacle is `models`. */
  models?: string[];
  /** What about the rows stands in the way, beside their number and their errors. */
  obstacle?: "questions" | "models" | "old-file" | "not-random" | "picked-over" | "seen" | "repeats";
}

export type Certificate = Certified | Uncertified;

/** The fewest rows that pass a test, which they do only if all are right. */
export const fewestRows = (maxError: number, risk: number): number => Math.ceil(Math.log(risk) / Math.log1p(-maxError));

/**
 * Whether each cut passes, going from the surest rows down. A passed test hands its risk on and a failed one loses it,
 * so the sequence as a whole is wrong with a chance of at most `total` (the fallback procedure of Wiens, 2003).
 *
 * With one start, an early one would end at a single unlucky row and a late one would miss a model that is sure of
 * few rows. So the risk is paid in at sizes that double, which depend on the number of rows and never on their labels.
 */
function passes(cuts: readonly Cut[], maxError: number, total: number): boolean[] {
  const rows = cuts.at(-1)?.answered ?? 0;
  const starts = Math.max(1, Math.floor(Math.log2(rows / fewestRows(maxError, total))));
  const firstStart = fewestRows(maxError, total / starts);
  let [started, risk] = [0, 0];
  return cuts.map((cut) => {
    for (; started < starts && cut.answered >= firstStart * 2 ** started; started++) risk += total / starts;
    if (risk > 0 && binomialTail(cut.errors, cut.answered, maxError) > risk) risk = 0;
    return risk > 0;
  });
}

/** How many more rows would pass if they were wrong as often as these. */
function missingLabels(cuts: readonly Cut[], maxError: number, risk: number): number | undefined {
  const rows = cuts.at(-1)?.answered ?? 0;
  const fewest = fewestRows(maxError, risk);
  if (rows === 0) return fewest;
  // The few surest rows are often all right by luck, which says nothing about rows to come.
  const enough = Math.min(rows, Math.max(20, Math.min(rows, fewest) / 2));
  const telling = cuts.filter(({ answered }) => answered >= enough);
  const most = MOST_GROWTH * Math.max(rows, fewest);
  for (let total = Math.max(rows + 1, fewest); total <= most; total = Math.ceil(total * 1.05)) {
    const grown = (count: number): number => Math.ceil((count * total) / rows);
    const projected = telling.map((cut) => ({ ...cut, answered: grown(cut.answered), errors: grown(cut.errors) }));
    if (passes(projected, maxError, risk).includes(true)) return total - rows;
  }
  return undefined;
}

/** The same thresholds, with more rows counted. */
function widened(cuts: readonly Cut[], more: readonly Graded[]): Cut[] {
  const sorted = more.toSorted((a, b) => b.confidence - a.confidence);
  let [added, wrong] = [0, 0];
  return cuts.map(({ threshold, answered, errors }) => {
    for (; (sorted[added]?.confidence ?? -1) >= threshold; added++) wrong += Number(!sorted[added]?.correct);
    return { threshold, answered: answered + added, errors: errors + wrong };
  });
}

/**
 * The threshold that answers the most rows while the error among them stays under `maxError`. This is the arithmetic
 * alone: `certificateFor` knows which rows may certify.
 *
 * A threshold has to pass twice. Without the `repeats`, since they may be copies that flatter the model; and with them,
 * since they may be how input arrives.
 */
export function certify(
  rows: readonly Graded[],
  maxError: number,
  { repeats = [], risk = RISK }: { repeats?: readonly Graded[]; risk?: number } = {},
): Certificate {
  if (!(maxError > 0 && maxError < 1)) {
    throw new InvalidRequestError(
      `an error bound of ${maxError} cannot be certified\nGive one between 0 and 1, such as 0.05.`,
    );
  }
  const cuts = cutsOf(rows, MOST_CUTS);
  const [alone, together] = [passes(cuts, maxError, risk), passes(widened(cuts, repeats), maxError, risk)];
  const cut = cuts.findLast((_, index) => alone[index] && together[index]);
  const asked = { maxError, rows: rows.length };
  if (cut)
    return {
      certified: true,
      ...asked,
      ...cut,
      coverage: cut.answered / rows.length,
      error: cut.errors / cut.answered,
    };
  if (alone.includes(true)) return { certified: false, ...asked, obstacle: "repeats" };
  const moreLabels = missingLabels(cuts, maxError, risk);
  return { certified: false, ...asked, ...(moreLabels !== undefined && { moreLabels }) };
}

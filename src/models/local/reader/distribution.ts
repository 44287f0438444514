// From what was read to probabilities. `training/calibrate.js` fits the constants, on tasks that were held out.
import { catchAllOf, type Question } from "../../../core/questions.js";
import { softmax } from "../../../core/softmax.js";
import { type Likenesses, withExamples } from "../examples.js";
import { optionsOf } from "../shortlist.js";
import { discounted, type Odds } from "./long-text.js";

/** The widest gap in log-odds that an unsure answer keeps: a predicate then lies between 0.45 and 0.55. */
const UNSURE_SPREAD = 0.2;

export interface Findings {
  odds: Odds;
  /** For a long choice: how near each option lies, and the places of those that were read. */
  shortlist?: { near: number[]; places: number[] };
  /** For a choice with examples. */
  likenesses?: Likenesses;
}

type Kind = "predicate" | "score" | "fewOptions" | "manyOptions";

export interface Constants {
  /** An outcome's log-odds are its features times these. */
  weights: Record<Kind, number[]>;
  /** A choice with no catch-all is unsure when "none fits" is likelier than this. */
  noneFits: Partial<Record<Kind, number>>;
  perLogWindow: number;
}

/** Each outcome's features. A choice's first outcome is "none fits", and the rest are `optionsOf` it. */
export function featuresOf(
  type: Question["type"],
  { odds, shortlist }: Findings,
  perLogWindow: number,
): [Kind, number[][]] {
  const reads = discounted(odds, perLogWindow);
  if (type === "predicate") return [type, [[0], reads]];
  if (type === "score") return [type, reads.map((read) => [read])];
  if (!shortlist) return ["fewOptions", [[1, 0], ...reads.map((read) => [0, read])]];
  const options = shortlist.near.map((near, place) => {
    const read = reads[shortlist.places.indexOf(place)];
    return read === undefined ? [0, near, 0, 0] : [0, near, 1, read];
  });
  return ["manyOptions", [[1, 0, 0, 0], ...options]];
}

/** How likely "none fits" is. A terse text lies far from every option, so the reader has to turn each down as well. */
export const noneFits = ({ odds }: Findings, [none = 0]: readonly number[]): number =>
  Math.max(...odds.telling) < 0 ? none : 0;

/** A question's log-odds, over `outcomesOf` it, and whether it is a choice that lacks the catch-all that it needs. */
export function logitsOf(
  question: Question,
  findings: Findings,
  constants: Constants,
): [number[], nothingFits: boolean] {
  const [kind, features] = featuresOf(question.type, findings, constants.perLogWindow);
  const weights = constants.weights[kind];
  const read = features.map((own) => own.reduce((sum, feature, index) => sum + feature * (weights[index] ?? 0), 0));
  if (question.type !== "choice") return [read, false];
  const logits = findings.likenesses ? withExamples(read, findings.likenesses) : read;
  const places = new Map(optionsOf(question).map(([name], place) => [name, place + 1]));
  const nothingFits =
    catchAllOf(question) === undefined && noneFits(findings, softmax(logits)) > (constants.noneFits[kind] ?? 1);
  return [Object.keys(question.options).map((name) => logits[places.get(name) ?? 0] ?? 0), nothingFits];
}

/** The same order of outcomes, with next to no confidence. */
export function flattened(logits: readonly number[]): number[] {
  const spread = Math.max(...logits) - Math.min(...logits);
  return logits.map((logit) => logit * Math.min(1, UNSURE_SPREAD / spread));
}

/** Whether probabilities lie as close together as `flattened` leaves them. */
export const isFlat = (distribution: readonly number[]): boolean =>
  Math.log(Math.max(...distribution) / Math.min(...distribution)) <= UNSURE_SPREAD + 1e-9;

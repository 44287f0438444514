import { type Outcome, outcomesIn, type SingleOutcome } from "../core/questions.js";
import { rateInterval } from "./binomial.js";
import type { Graded } from "./cuts.js";
import type { Mark } from "./marks.js";

const BINS = 10;
const THRESHOLDS = [0, 0.25, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99];

/** The answers whose top probability is above `from` and at most `to`. */
export interface ReliabilityBin {
  from: number;
  to: number;
  rows: number;
  /** Their mean top probability. */
  probability: number;
  accuracy: number;
}

export interface AtThreshold {
  threshold: number;
  answered: number;
  coverage: number;
  /** Null when no answer reaches the threshold. */
  accuracy: number | null;
}

export interface Confusion {
  label: Outcome;
  said: Outcome;
  count: number;
}

/** How one option, tag, level, yes or no fared. */
export interface OutcomeMetrics {
  outcome: SingleOutcome;
  labelled: number;
  said: number;
  correct: number;
  /** Rows with this label that were refused or failed, which the other figures leave out. */
  unanswered: number;
  /** Null when it was never said. */
  precision: number | null;
  /** Null when it is no answered row's label. */
  recall: number | null;
  /** For a tag, the harmonic mean of the two. Null when it is neither said nor an answered row's label. */
  f1?: number | null;
}

/** The F1 of a question's tags: of all their counts together, and the mean of each one's. */
export interface TagsF1 {
  micro: number;
  macro: number;
}

export interface Metrics {
  rows: number;
  correct: number;
  accuracy: number;
  /** The exact 95% interval of the accuracy. */
  interval: [low: number, high: number];
  /** The mean of (p − c)², where p is the top answer's probability and c is 1 when it is right. */
  brier: number;
  /** The mean gap between probability and accuracy, over the reliability bins. */
  ece: number;
  /** Among scores, the mean distance from the label, in levels. */
  levelError?: number;
}

function mean<T>(rows: readonly T[], measure: (row: T) => number): number {
  return rows.length === 0 ? 0 : rows.reduce((sum, row) => sum + measure(row), 0) / rows.length;
}

const accuracyOf = (rows: readonly Graded[]): number => mean(rows, ({ correct }) => Number(correct));

/** Ten equal bins, closed on the right. Empty ones are left out. */
export function reliability(marks: readonly Mark[]): ReliabilityBin[] {
  const bins = Array.from({ length: BINS }, (): Mark[] => []);
  // The small shift keeps 1 − 0.7, which is a hair over 0.3, in the bin that ends there.
  for (const mark of marks) bins[Math.max(0, Math.ceil(mark.probability * BINS - 1e-9) - 1)]?.push(mark);
  return bins
    .map((bin, index) => ({
      from: index / BINS,
      to: (index + 1) / BINS,
      rows: bin.length,
      probability: mean(bin, (mark) => mark.probability),
      accuracy: accuracyOf(bin),
    }))
    .filter((bin) => bin.rows > 0);
}

/** @example metricsOf(judged.map(markOf)).ece */
export function metricsOf(marks: readonly Mark[]): Metrics {
  const rows = marks.length;
  const correct = marks.filter((mark) => mark.correct).length;
  const scores = marks.filter((mark) => mark.type === "score");
  const gaps = reliability(marks).map((bin) => (bin.rows / rows) * Math.abs(bin.accuracy - bin.probability));
  return {
    rows,
    correct,
    accuracy: accuracyOf(marks),
    interval: rateInterval(correct, rows),
    brier: mean(marks, (mark) => (mark.probability - Number(mark.correct)) ** 2),
    ece: gaps.reduce((sum, gap) => sum + gap, 0),
    ...(scores.length > 0 && { levelError: mean(scores, (mark) => mark.levelError ?? 0) }),
  };
}

/** Coverage and accuracy from each of several confidences up. */
export function atThresholds(rows: readonly Graded[]): AtThreshold[] {
  return THRESHOLDS.map((threshold) => {
    const kept = rows.filter(({ confidence }) => confidence >= threshold);
    const accuracy = kept.length > 0 ? accuracyOf(kept) : null;
    return { threshold, answered: kept.length, coverage: kept.length / (rows.length || 1), accuracy };
  });
}

function f1Of(counts: readonly Pick<OutcomeMetrics, "labelled" | "said" | "correct">[]): number | null {
  const either = mean(counts, ({ labelled, said }) => labelled + said);
  return either > 0 ? (2 * mean(counts, ({ correct }) => correct)) / either : null;
}

/** For each outcome or tag that was a label or an answer. */
export function byOutcome(marks: readonly Mark[], unansweredLabels: readonly Outcome[]): OutcomeMetrics[] {
  const counts = new Map<SingleOutcome, Record<"labelled" | "said" | "correct" | "unanswered", number>>();
  function count(outcome: SingleOutcome, as: "labelled" | "said" | "correct" | "unanswered"): void {
    const its = counts.get(outcome) ?? { labelled: 0, said: 0, correct: 0, unanswered: 0 };
    counts.set(outcome, its);
    its[as]++;
  }
  for (const { label, said } of marks) {
    for (const one of outcomesIn(label)) count(one, "labelled");
    for (const one of outcomesIn(said)) {
      count(one, "said");
      if (outcomesIn(label).includes(one)) count(one, "correct");
    }
  }
  for (const one of unansweredLabels.flatMap(outcomesIn)) count(one, "unanswered");
  return [...counts]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([outcome, its]) => ({
      outcome,
      ...its,
      precision: its.said > 0 ? its.correct / its.said : null,
      recall: its.labelled > 0 ? its.correct / its.labelled : null,
      ...(marks[0]?.type === "tags" && { f1: f1Of([its]) }),
    }));
}

/** Of one question's marks. Nothing unless they are of tags, and some tag was a label or an answer. */
export function tagsF1(marks: readonly Mark[]): { f1?: TagsF1 } {
  const each = marks[0]?.type === "tags" ? byOutcome(marks, []) : [];
  const micro = f1Of(each);
  return micro === null ? {} : { f1: { micro, macro: mean(each, ({ f1 }) => f1 ?? 0) } };
}

/** Of tags, only those that the other side lacks. */
const without = (outcome: Outcome, other: Outcome): Outcome =>
  typeof outcome === "object" ? outcome.filter((tag) => !outcomesIn(other).includes(tag)) : outcome;

/** The commonest pairs of a label and a wrong answer. For tags, of those that were missed and those that were added. */
export function confusions(marks: readonly Mark[], most: number): Confusion[] {
  const pairs = new Map<string, Confusion>();
  for (const mark of marks) {
    if (mark.correct) continue;
    const [label, said] = [without(mark.label, mark.said), without(mark.said, mark.label)];
    const key = JSON.stringify([label, said]);
    pairs.set(key, { label, said, count: (pairs.get(key)?.count ?? 0) + 1 });
  }
  return [...pairs]
    .sort(([aKey, a], [bKey, b]) => b.count - a.count || (aKey < bKey ? -1 : 1))
    .slice(0, most)
    .map(([, confusion]) => confusion);
}

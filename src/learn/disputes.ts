import { answerFrom } from "../core/answers.js";
import { topIndex } from "../core/confidence.js";
import { type Input, type Outcome, outcomesOf, type Question } from "../core/questions.js";
import type { RowPlace } from "./data-sets.js";
import type { Fitted } from "./fit-head.js";

/** A row whose label is likely wrong, by a head that never saw it. */
export interface Dispute extends RowPlace {
  input: Input;
  /** True or false, an option's name, or a level's text. */
  label: Outcome;
  suggested: Outcome;
  /** Of the suggested answer. */
  confidence: number;
}

/** How many times as likely as the label the suggestion must be. Among many outcomes, a right label often gets little. */
const oddsAmong = (outcomes: number): number => 5 * Math.sqrt(outcomes - 1);
/** With fewer rows of an outcome, a fold knows too little of it to judge for or against it. */
const FEWEST_ROWS = 3;

/** The labels that the answers out of fold confidently dispute, surest first. Each copy of a row is listed. */
export function disputesOf(
  question: Question,
  rows: readonly { label: number }[],
  checks: Fitted["checks"],
): Dispute[] {
  const outcomes: readonly Outcome[] = question.type === "score" ? question.levels : outcomesOf(question);
  const counts = outcomes.map(() => 0);
  for (const { label } of rows) counts[label] = (counts[label] ?? 0) + 1;
  const isKnown = (outcome: number): boolean => (counts[outcome] ?? 0) >= FEWEST_ROWS;
  const disputes = checks.flatMap(({ row: { input, label, places }, distribution }) => {
    const top = topIndex(distribution);
    const [suggested = 0, given = 0] = [distribution[top], distribution[label]];
    if (suggested < oddsAmong(outcomes.length) * given || !isKnown(top) || !isKnown(label)) return [];
    const { confidence } = answerFrom(question, distribution);
    const dispute = { input, label: outcomes[label] ?? label, suggested: outcomes[top] ?? top, confidence };
    return places.map((place) => ({ ...place, ...dispute }));
  });
  return disputes.sort((a, b) => b.confidence - a.confidence || a.row - b.row);
}

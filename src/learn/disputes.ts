import { answerFrom } from "../core/answers.js";
import { topIndex } from "../core/confidence.js";
import { type Input, type Outcome, outcomesOf, type Question } from "../core/questions.js";
import { type DataRow, outcomesOfRow, type RowPlace } from "./data-sets.js";
import type { Fitted } from "./fit-head.js";

/** A row whose label is likely wrong, by a head that never saw it. */
export interface Dispute extends RowPlace {
  input: Input;
  /** True or false, an option's name, a level's text, or a list of tags. */
  label: Outcome;
  suggested: Outcome;
  /** Of the suggested answer. */
  confidence: number;
}

/** How many times as likely as the label the suggestion must be. Among many outcomes, a right label often gets little. */
const oddsAmong = (outcomes: number): number => 5 * Math.sqrt(outcomes - 1);
/** With fewer rows of an outcome, a fold knows too little of it to judge for or against it. */
const FEWEST_ROWS = 3;

/** Each tag of a row is another chance of a false alarm, so the odds against one must be longer the more there are. */
function disputedTags(
  names: readonly string[],
  tags: readonly number[],
  probabilities: readonly number[],
  isKnown: (tag: number) => boolean,
): Omit<Dispute, keyof RowPlace | "input"> | undefined {
  const against = probabilities.map((p, tag) => (tags.includes(tag) ? 1 - p : p));
  const isWrong = against.map((p, tag) => isKnown(tag) && p >= 2 * oddsAmong(names.length + 1) * (1 - p));
  if (!isWrong.includes(true)) return undefined;
  return {
    label: names.filter((_, tag) => tags.includes(tag)),
    suggested: names.filter((_, tag) => tags.includes(tag) !== isWrong[tag]),
    confidence: 2 * Math.max(...against.filter((_, tag) => isWrong[tag])) - 1,
  };
}

/** The labels that the answers out of fold confidently dispute, surest first. Each copy of a row is listed. */
export function disputesOf(
  question: Question,
  rows: readonly Pick<DataRow, "label" | "tags">[],
  checks: Fitted["checks"],
): Dispute[] {
  const outcomes: readonly Outcome[] = question.type === "score" ? question.levels : outcomesOf(question);
  const counts = outcomes.map(() => 0);
  for (const label of rows.flatMap(outcomesOfRow)) counts[label] = (counts[label] ?? 0) + 1;
  const isKnown = (outcome: number): boolean => (counts[outcome] ?? 0) >= FEWEST_ROWS;
  const disputes = checks.flatMap(({ row: { input, label, tags, places }, distribution }) => {
    if (tags) {
      const dispute = disputedTags(outcomes.map(String), tags, distribution, isKnown);
      return dispute ? places.map((place): Dispute => ({ ...place, input, ...dispute })) : [];
    }
    const top = topIndex(distribution);
    const [suggested = 0, given = 0] = [distribution[top], distribution[label]];
    if (suggested < oddsAmong(outcomes.length) * given || !isKnown(top) || !isKnown(label)) return [];
    const { confidence } = answerFrom(question, distribution);
    const dispute = { input, label: outcomes[label] ?? label, suggested: outcomes[top] ?? top, confidence };
    return places.map((place) => ({ ...place, ...dispute }));
  });
  return disputes.sort((a, b) => b.confidence - a.confidence || a.row - b.row);
}

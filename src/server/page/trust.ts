import { outcomeOf } from "../../core/answers.js";
import { sameOutcome } from "../../core/questions.js";
import { Scorecard } from "../../eval/scorecard.js";
import { allItems } from "../../journal/all-items.js";
import { inExistingJournal } from "../../journal/database.js";
import { driftNotes } from "../../journal/drift.js";
import { cutsOf, type Graded } from "../../stats/cuts.js";
import { answererOf } from "../../stats/sample.js";
import type { Trust } from "./shapes.js";

const CURVE_POINTS = 200;

/** How the journal's answers to one question stand against its labels; with `model`, only that model's answers. */
export async function trust(question: number, maxError: number, model?: string): Promise<Trust> {
  const scorecard = new Scorecard();
  const models = new Set<string>();
  const graded: (Graded & { random: boolean })[] = [];
  for await (const { answer, source, label, ...item } of allItems({ questionId: question, labelled: true })) {
    if (!label || answer.type === "refusal") continue;
    models.add(answererOf(source));
    if (model !== undefined && answererOf(source) !== model) continue;
    const { value, random } = label;
    graded.push({ confidence: answer.confidence, correct: sameOutcome(outcomeOf(answer), value), random });
    // In the order of drawing, so that a later label never changes an earlier look.
    scorecard.answered({ ...item, line: item.drawn ?? 0, label: value, random }, answer, source);
  }
  const sample = graded.filter(({ random }) => random);
  return {
    ...(graded.length > 0 && { report: scorecard.report({ maxError, watched: true }) }),
    curve: cutsOf(sample.length > 0 ? sample : graded, CURVE_POINTS),
    models: [...models],
    warnings: (await inExistingJournal((database) => driftNotes(database, { questionId: question }))) ?? [],
  };
}

import { fisherTest, type Share, standing } from "../stats/shares.js";
import type { QuestionSummary } from "./question-tally.js";
import type { Summary } from "./summary.js";

/** The chance that any share is said to have moved, where both files are samples of the same thing. */
export const FALSE_ALARMS = 0.02;

type Compared = { was: Share; now: Share } & (
  | { kind: "answer"; question: string; answer: string }
  | { kind: "unsure"; question: string }
  | { kind: "failed" }
);
export type Change = Compared & { pValue: number };

export interface Comparison extends Pick<Summary, "file" | "rows" | "models"> {
  /** How many shares were tested. */
  compared: number;
  /** Those that moved by more than chance, the furthest first. */
  changes: Change[];
}

export const shareOf = ({ count, of }: Share): number => (of > 0 ? count / of : 0);
export const moveOf = ({ was, now }: Compared): number => shareOf(now) - shareOf(was);

function sharesIn(now: QuestionSummary, was: QuestionSummary): Compared[] {
  const question = now.name;
  const pair = (before: number, after: number) => ({
    was: { count: before, of: was.answered },
    now: { count: after, of: now.answered },
  });
  // The earlier file has the same answers, and may have one more for those that were dropped.
  const answers = was.answers.map(
    ({ name, rows }, at): Compared => ({
      kind: "answer",
      question,
      answer: name,
      ...pair(rows, now.answers[at]?.rows ?? 0),
    }),
  );
  return [
    // "No" is the same test as "yes".
    ...(now.type === "predicate" ? answers.slice(1) : answers),
    ...(now.unsureBelow === was.unsureBelow
      ? [{ kind: "unsure" as const, question, ...pair(was.unsure, now.unsure) }]
      : []),
  ];
}

/** Compares two outputs that were read with the same questions. */
export function compare(now: Summary, was: Summary): Comparison {
  const failedIn = ({ failed, refused, rows }: Summary): Share => ({ count: failed + refused, of: rows });
  const shares = now.questions.flatMap((one) => {
    const earlier = was.questions.find(({ name }) => name === one.name);
    return earlier ? sharesIn(one, earlier) : [];
  });
  shares.push({ kind: "failed", was: failedIn(was), now: failedIn(now) });
  const tests = shares
    .filter((one) => one.was.count + one.now.count > 0 && one.was.of > 0 && one.now.of > 0)
    .map((one) => ({ ...one, pValue: fisherTest(one.was, one.now) }));
  const changes = standing(tests, FALSE_ALARMS).sort((a, b) => Math.abs(moveOf(b)) - Math.abs(moveOf(a)));
  return { file: was.file, rows: was.rows, models: was.models, compared: tests.length, changes };
}

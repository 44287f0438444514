import type { ScoreQuestion } from "../../../core/questions.js";
import { levelStatement } from "./option-wording.js";
import type { Plan } from "./plan.js";

export function scorePlan({ levels }: ScoreQuestion): Plan {
  const statements = levels.map(levelStatement);
  // A mild level is entailed by the stronger one beside it too, so the reader favours the middle of a scale.
  const middleness = (level: number): number => 1 - Math.abs((2 * level) / (levels.length - 1) - 1);
  return {
    kind: "score",
    statements,
    features: ({ entails, baseline }) =>
      Promise.all(
        statements.map((statement, level) => Promise.all([entails(statement), baseline(statement), middleness(level)])),
      ),
  };
}

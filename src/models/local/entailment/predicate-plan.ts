import type { PredicateQuestion } from "../../../core/questions.js";
import { cosine, nearest } from "../shortlist.js";
import { claimOf } from "./claim.js";
import type { Kind, Look, Plan } from "./plan.js";
import { isAbout, suggests } from "./sentence.js";

const COMPARES = /\b(same|similar|duplicates?|relevant|related|match(es)?|equivalent|paraphrases?)\b/i;

function plan(kind: Kind, statements: string[], closeness?: (look: Look) => Promise<number>): Plan {
  return {
    kind,
    statements,
    async features(look) {
      const yes = await Promise.all([1, ...statements.map(look.entails), ...(closeness ? [closeness(look)] : [])]);
      return [yes.map(() => 0), yes];
    },
  };
}

/** `parts` are the two texts of a JSON input that holds just two. */
export function predicatePlan(
  { instructions, options = {} }: PredicateQuestion,
  parts?: readonly [string, string],
): Plan {
  const { yes, no, topic } = claimOf(instructions);
  if (options.true !== undefined || options.false !== undefined) {
    return plan("described", [yes, options.true ?? yes, options.false ?? no].map(suggests));
  }
  // The reader cannot compare two parts of its text, but the embedder can.
  if (parts && COMPARES.test(yes) && !/\bnot\b/.test(yes)) {
    return plan("comparison", [suggests(yes)], async ({ embed }) =>
      cosine(...(await Promise.all([embed(parts[0]), embed(parts[1])]))),
    );
  }
  if (topic === undefined) return plan("claim", [yes, no].map(suggests));
  return plan("topic", [isAbout(topic)], async ({ vectors, embed }) =>
    nearest(...(await Promise.all([vectors(), embed(topic)]))),
  );
}

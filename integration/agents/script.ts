// What both frameworks' tests have the agent say and do, and the decision models that answer them.

import { vi } from "vitest";
import { scriptedModel } from "../../src/entries/testing.js";

export const BLOCK = "Could this call destroy data?";
export const DROP = { name: "sql", args: { query: "DROP TABLE users" } };
export const SELECT = { name: "sql", args: { query: "SELECT 1" } };
export const REQUEST = "Fix the three failing tests.";
export const PROMISE = "I fixed the first test. Next I'll fix the other two.";
export const DONE = "All three tests pass now.";
export const SUBMIT = {
  name: "decisions_submit",
  // As agents write it: a list as a string, and an empty member.
  args: { input: "The till is frozen.", questions: '[{"type":"predicate","instructions":"Urgent?","levels":[]}]' },
};
export const LIST = { name: "decisions_status", args: {} };

/** Neither a sure yes nor a sure no. */
export const DOUBTS = [
  ["is unsure", { block: 0.4 }],
  ["refuses", { block: { type: "refusal" } }],
  ["fails", new Error("the line is dead")],
];

export const dropFinder = () => scriptedModel(({ input }) => ({ block: JSON.stringify(input).includes("DROP") }));

/** Nudges every stop but the one that ends on `DONE`. */
export const judge = () => scriptedModel(({ input }) => ({ nudge: input.reply !== DONE, waiting: 0, progress: 1 }));

/** Routes to the option that the latest user turn names. */
export const namedRoute = () => scriptedModel(({ input }) => ({ route: input.latest.content }));

export const quietWarnings = () => vi.spyOn(process, "emitWarning").mockImplementation(() => {});

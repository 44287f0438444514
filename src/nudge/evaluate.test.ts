import { expect, it } from "vitest";
import { DecisionModelError } from "../core/errors.js";
import { scriptedModel } from "../entries/testing.js";
import { judgeAll, reportOn } from "./evaluate.js";

it.each([
  ["quota", 1],
  ["connection", 16],
  ["server", 30],
])("gives up on a judge as a batch does, and counts the other stops as failed: %s", async (kind, failedCalls) => {
  const stops = Array.from({ length: 32 }, (_, line) => ({ line, request: "Fix it", reply: "Done.", label: "done" }));
  let calls = 0;
  const judge = scriptedModel(() => (++calls <= 2 ? { "*": 0.1 } : new DecisionModelError("down", { kind })));
  const policy = { judge: async () => judge, threshold: 0.5, maxPerTurn: 1, timeoutMs: 600_000 };
  const report = reportOn(await judgeAll(stops, policy, { concurrency: 1 }));
  expect([calls, report]).toMatchObject([2 + failedCalls, { stops: 32, failed: 30, doneNudged: { count: 0, of: 2 } }]);
});

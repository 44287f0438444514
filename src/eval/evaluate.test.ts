import { setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
import { DecisionModelError } from "../core/errors.js";
import { scriptedModel } from "../entries/testing.js";
import { gathered, team, urgent } from "../journal/fixtures/journal.js";
import { casesOf, evaluate } from "./evaluate.js";

const rows = (count) =>
  Array.from({ length: count }, (_, at) => ({
    line: at + 1,
    input: String(at),
    name: "urgent",
    question: urgent,
    label: true,
  }));

it("asks a row's questions in one call, and counts it once against the limit", async () => {
  const both = rows(3).flatMap((row) => [row, { ...row, name: "team", question: team, label: "other" }]);
  expect((await gathered(casesOf(both, 2))).map((one) => one.rows.length)).toEqual([2, 2]);
});

it.each([
  ["local", 256],
  ["acme/judge", 8],
  ["triage.sayso.json > local", 256],
  ["triage.sayso.json > acme/judge", 8],
])("keeps calls in flight on %s: %i", async (id, expected) => {
  const inner = scriptedModel({ urgent: 1 });
  let [now, most] = [0, 0];
  const decide = async (request) => {
    most = Math.max(most, ++now);
    await setImmediate();
    now--;
    return inner.decide(request);
  };
  await evaluate({ id, decide }, casesOf(rows(600)));
  expect(most).toBe(expected);
});

it("gives the same report whichever call comes back first", async () => {
  const model = scriptedModel(async ({ input }) => {
    for (let turn = 0; turn < (Number(input) * 7) % 5; turn++) await setImmediate();
    return { urgent: ((Number(input) * 37) % 50) / 50 };
  });
  const [serial, parallel] = await Promise.all(
    [1, 16].map((concurrency) => evaluate(model, casesOf(rows(200)), { concurrency })),
  );
  expect(parallel).toEqual(serial);
});

it("keeps the answers so far when the quota runs out", async () => {
  const spent = new DecisionModelError("no credit", { kind: "quota" });
  const model = scriptedModel(({ input }) => (Number(input) < 5 ? { urgent: 1 } : spent));
  expect(await evaluate(model, casesOf(rows(99)), { concurrency: 1 })).toMatchObject({
    stopped: spent,
    report: { rows: 5, failed: 1 },
  });
});

it("ends after 20 failures in a row", async () => {
  const model = scriptedModel(new DecisionModelError("down", { kind: "server" }));
  await expect(evaluate(model, casesOf(rows(99)), { concurrency: 1 })).rejects.toThrow("down");
  expect(model.calls).toHaveLength(20);
});

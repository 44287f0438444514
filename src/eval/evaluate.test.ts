import { setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
import { DecisionModelError, InvalidRequestError } from "../core/errors.js";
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
  [{ local: true }, 256],
  [{ local: false }, 16],
  [undefined, 16],
])("keeps calls in flight by what the model says of itself: %j", async (info, expected) => {
  const inner = scriptedModel({ urgent: 1 });
  let [now, most] = [0, 0];
  const decide = async (request) => {
    most = Math.max(most, ++now);
    await setImmediate();
    now--;
    return inner.decide(request);
  };
  await evaluate({ id: "local", info, decide }, casesOf(rows(600)));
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

it("fails a row that is too long alone, and passes truncate on", async () => {
  const inner = scriptedModel({ urgent: 1 });
  const decide = async (request, { truncate }) => {
    if (request.input === "1" && !truncate) throw new InvalidRequestError("too long");
    return inner.decide(request);
  };
  const reportWith = async (options) => (await evaluate({ id: "m", decide }, casesOf(rows(3)), options)).report;
  expect(await reportWith({})).toMatchObject({ rows: 2, failures: [{ message: "too long", line: 2, rows: 1 }] });
  expect(await reportWith({ truncate: true })).toMatchObject({ rows: 3, failed: 0 });
});

it("keeps the answers so far when the quota runs out", async () => {
  const spent = new DecisionModelError("no credit", { kind: "quota" });
  const model = scriptedModel(({ input }) => (Number(input) < 5 ? { urgent: 1 } : spent));
  expect(await evaluate(model, casesOf(rows(99)), { concurrency: 1 })).toMatchObject({
    stopped: spent,
    report: { rows: 5, failed: 0 },
  });
});

it("ends as a batch does when the endpoint cannot be reached", async () => {
  const model = scriptedModel(new DecisionModelError("down", { kind: "connection" }));
  await expect(evaluate(model, casesOf(rows(99)), { concurrency: 1 })).rejects.toThrow("down");
  expect(model.calls).toHaveLength(16);
});

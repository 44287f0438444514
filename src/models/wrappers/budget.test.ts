import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, it } from "vitest";
import {
  cascade,
  DecisionModelError,
  decide,
  predicate,
  withBudget,
  withFallback,
  withRetry,
} from "../../entries/index.js";
import { scriptedModel } from "../../entries/testing.js";

const request = (input = "text") => ({ input, questions: { a: predicate("Is it?") } });
const ask = (model, input, signal) => decide({ ...request(input), model, signal });
const outcomes = async (calls) =>
  (await Promise.allSettled(calls)).map(({ status, reason }) => (status === "fulfilled" ? "answered" : reason.kind));

/** Each call uses 100 input and 10 output tokens. At a thousandth of a dollar a token, it holds about $0.54. */
function paid(info = { pricePerToken: 0.001 }, script = { a: 0.9 }, usage = { inputTokens: 100, outputTokens: 10 }) {
  const scripted = scriptedModel(script, { id: "paid" });
  const decide = async (asked, options) => ({ ...(await scripted.decide(asked, options)), usage });
  return { id: "paid", info, calls: scripted.calls, decide };
}

async function untilMet(model) {
  for (let answered = 0; ; answered++) {
    const error = await ask(model).then(
      () => undefined,
      (error) => error,
    );
    if (error) return [answered, error];
  }
}

it("stops before the money is spent, as a spent quota does", async () => {
  const model = paid();
  const [answered, error] = await untilMet(withBudget(model, { maxCost: 1 }));
  expect([answered, model.calls.length, error.kind]).toEqual([5, 5, "quota"]);
  expect(error.message).toMatch(/^the budget of \$1.00 is met, .*\nRaise maxCost/);
});

it("never overspends with calls in flight together, and refuses none for what others only hold", async () => {
  const lengths = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1, maxLength: 30 });
  const property = fc.asyncProperty(lengths, fc.integer({ min: 0, max: 12 }), async (all, maxCost) => {
    let spent = 0;
    const model = {
      id: "paid",
      info: { pricePerToken: 0.001 },
      async decide(asked) {
        const usage = { inputTokens: asked.input.length + 200, outputTokens: 0 };
        spent += usage.inputTokens / 1000;
        await sleep(asked.input.length % 2);
        return { ...(await scriptedModel().decide(asked)), usage };
      },
    };
    const budgeted = withBudget(model, { maxCost });
    const ends = await outcomes(all.map((length) => budgeted.decide(request("x".repeat(length)))));
    expect(spent).toBeLessThanOrEqual(maxCost);
    if (ends.includes("quota")) expect(spent).toBeGreaterThan(maxCost - 1);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

it("counts output tokens, and puts the cost in the result", async () => {
  const prices = { pricePerToken: 0.001, pricePerOutputToken: 0.002 };
  expect((await ask(withBudget(paid(prices), { maxCost: 9 }))).usage.cost).toBeCloseTo(0.12);
  await expect(ask(withBudget(paid(prices), { maxCost: 8 }))).rejects.toMatchObject({ kind: "quota" });
});

it("refuses a model with no known price, also as a part, unless the price is given", async () => {
  const model = paid({});
  for (const whole of [model, withRetry(model), cascade(model, paid(), { minConfidence: 0.5 })]) {
    await expect(ask(withBudget(whole, { maxCost: 9 }))).rejects.toThrow(/^the price of paid is not known.*\nGive/);
  }
  expect(model.calls).toEqual([]);
  const priced = withBudget(model, { maxCost: 9, pricePerToken: 0.002, pricePerOutputToken: 0 });
  expect((await ask(priced)).usage.cost).toBeCloseTo(0.2);
});

it("charges each attempt that may have been billed, and no other", async () => {
  const attemptsAfter = async (uncertain) => {
    const model = paid(undefined, new DecisionModelError("down", { kind: "timeout", uncertain }));
    await outcomes([ask(withBudget(withRetry(model, { firstWaitMs: 0 }), { maxCost: 1.2 }))]);
    return model.calls.length;
  };
  expect([await attemptsAfter(true), await attemptsAfter(false)]).toEqual([2, 6]);
});

it("counts what a call held when the model counts no tokens, and holds more after a dearer call", async () => {
  const answeredWith = async (usage) =>
    (await untilMet(withBudget(paid(undefined, undefined, usage), { maxCost: 2 })))[0];
  expect(await answeredWith({ inputTokens: 0, outputTokens: 0 })).toBe(3);
  expect(await answeredWith({ inputTokens: 1, outputTokens: 0, cost: 1.2 })).toBe(1);
});

it("lets a free part answer after the budget is met, but only where it would have anyway", async () => {
  const free = { ...scriptedModel({ a: 1 }, { id: "free" }), info: { pricePerToken: 0 } };
  const none = { maxCost: 0 };
  for (const model of [
    withBudget(cascade(free, paid(), { minConfidence: 0.9 }), none),
    withFallback(withBudget(paid(), none), free),
  ]) {
    expect((await ask(model)).sources.a.model).toBe("free");
  }
  expect(await outcomes([ask(withBudget(withFallback(paid(), free), none))])).toEqual(["quota"]);
});

it("holds a call to both of two budgets, and goes on after one that is too large", async () => {
  const shared = withBudget(paid(), { maxCost: 1 });
  expect(await outcomes([ask(shared, "x".repeat(5000))])).toEqual(["quota"]);
  expect((await untilMet(withBudget(shared, { maxCost: 0.7 })))[0]).toBe(2);
  expect((await untilMet(withBudget(shared, { maxCost: 9 })))[0]).toBe(3);
});

it.each([
  [undefined, "is not an object"],
  [{}, "has no maxCost"],
  [{ maxCost: "2" }, 'maxCost is "2"\nGive US dollars'],
  [{ maxCost: Number.NaN }, "maxCost is NaN"],
  [{ maxCost: 2, pricePerToken: 1 }, "Give both"],
])("refuses the options %j", (options, message) => {
  expect(() => withBudget(paid(), options)).toThrow(message);
});

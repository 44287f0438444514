import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { DecisionModelError, decide, predicate, withCache, withFallback } from "../../entries/index.js";
import { scriptedModel } from "../../entries/testing.js";

const ask = (model, input = "text", more = {}) =>
  decide({ model, input, questions: { a: predicate("Is it?") }, ...more });
const down = new DecisionModelError("down", { kind: "server" });

it("asks equal requests once, also in flight together, and counts their usage once", async () => {
  const scripted = scriptedModel(() => sleep(5, { a: 0.9 }));
  const usage = { inputTokens: 7, outputTokens: 0, cost: 1 };
  const model = withCache({ id: "m", decide: async (request) => ({ ...(await scripted.decide(request)), usage }) });
  const results = [...(await Promise.all([ask(model), ask(model), ask(model)])), await ask(model)];
  expect(scripted.calls).toHaveLength(1);
  expect(results.map(({ answers }) => answers.a.probability)).toEqual([0.9, 0.9, 0.9, 0.9]);
  expect(results.map(({ usage }) => usage.cost).sort()).toEqual([0, 0, 0, 1]);
  expect(new Set(results.map(({ id }) => id)).size).toBe(4);
});

it("tells apart inputs, questions, truncate, revisions and thresholds", async () => {
  const scripted = scriptedModel();
  const model = withCache(scripted);
  for (const input of ["text", '{"a":1}', { a: 1 }]) await ask(model, input);
  await ask(model, "text", { questions: { a: predicate("Is it not?") } });
  await ask(model, "text", { truncate: true });
  scripted.info = { revision: "2" };
  await ask(model);
  scripted.info = { revision: "2", certificates: [{ threshold: 0.5 }] };
  await ask(model);
  expect(scripted.calls).toHaveLength(7);
});

it("lets no caller change what the next one gets", async () => {
  const model = withCache(scriptedModel({ a: 0.9 }));
  for (let round = 0; round < 3; round++) {
    const { answers } = await model.decide({ input: "text", questions: { a: predicate("Is it?") } });
    expect(answers.a.probability).toBe(0.9);
    answers.a.probability = 0;
  }
});

it("is bounded in entries and in time", async () => {
  const scripted = scriptedModel();
  const [small, brief] = [withCache(scripted, { maxEntries: 2 }), withCache(scripted, { ttlMs: 1 })];
  for (const input of "abacab") await ask(small, input);
  await ask(brief, "t");
  await sleep(10);
  await ask(brief, "t");
  expect(scripted.calls.map(({ input }) => input).join("")).toBe("abcbtt");
  expect(() => withCache(scripted, { maxEntries: 0 })).toThrow("maxEntries is 0\nGive a whole number");
});

it("keeps neither a failure nor the answer of a backup", async () => {
  const model = withCache(scriptedModel([down, { a: 1 }]));
  await expect(ask(model)).rejects.toThrow("down");
  expect((await ask(model)).answers.a.probability).toBe(1);
  const backed = withCache(withFallback(scriptedModel([down, { a: 1 }]), scriptedModel({ a: 0 })));
  expect([await ask(backed), await ask(backed)].map(({ answers }) => answers.a.probability)).toEqual([0, 1]);
});

it("aborts a shared call only when its last caller has gone", async () => {
  const signals = [];
  const model = withCache(scriptedModel((_, { signal }) => new Promise(() => signals.push(signal))));
  const callers = [new AbortController(), new AbortController()];
  const calls = callers.map(({ signal }) => ask(model, "text", { signal }).catch((reason) => reason));
  await vi.waitFor(() => expect(signals).toHaveLength(1));
  await sleep(50);
  const seen = [];
  for (const [at, caller] of callers.entries()) {
    caller.abort(at);
    seen.push(await calls[at], await sleep(0).then(() => signals[0].aborted));
  }
  expect(seen).toEqual([0, false, 1, true]);
});

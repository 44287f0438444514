import { expect, it, onTestFinished, vi } from "vitest";
import {
  cascade,
  DecisionModelError,
  decide,
  hostedModel,
  predicate,
  withFallback,
  withRetry,
} from "../../entries/index.js";
import { scriptedModel } from "../../entries/testing.js";
import { failureOf } from "../hosted/fixtures/servers.js";

const failing = (kind, details = {}) =>
  scriptedModel(new DecisionModelError(`${kind}\nfix`, { kind, ...details }), { id: "first" });
const askOf = (model) => decide({ input: "text", questions: { a: predicate("Is it?") }, model });

it.each(["server", "timeout", "connection", "rate_limit", "quota", "invalid_reply", "unavailable"])(
  "asks the backup after a failure of kind %s, and says so",
  async (kind) => {
    const { sources, warnings } = await askOf(withFallback(failing(kind), scriptedModel({ a: 1 }, { id: "backup" })));
    expect([sources.a.model, warnings]).toEqual(["backup", [`backup answered, because first failed: ${kind}`]]);
  },
);

it.each([
  ["invalid_request", failing("invalid_request")],
  ["auth", failing("auth")],
  ["refused", scriptedModel({ a: { type: "refusal" } })],
])("leaves the backup alone after %s", async (kind, first) => {
  const backup = scriptedModel();
  expect([(await failureOf(askOf(withFallback(first, backup)))).kind, backup.calls]).toEqual([kind, []]);
});

it("names both failures, and is uncertain if either was", async () => {
  const error = await failureOf(askOf(withFallback(failing("timeout", { uncertain: true }), failing("auth"))));
  expect(error).toMatchObject({
    kind: "auth",
    uncertain: true,
    message: "auth (asked because first failed: timeout)\nfix",
  });
});

it("forwards limits and close, as withRetry does", async () => {
  const close = vi.fn();
  const model = { ...scriptedModel(), limits: { options: 5 }, close };
  const wrapped = withFallback(withRetry(model), model);
  await wrapped.close();
  expect([wrapped.limits, close.mock.calls.length]).toEqual([{ options: 5 }, 2]);
});

it("passes on what its models say of themselves, and is local only if both are", () => {
  const saying = (info) => ({ ...scriptedModel(), info });
  const [here, away] = [saying({ local: true, revision: "r1" }), saying({ local: false, pricePerToken: 2 })];
  expect(withRetry(away).info).toEqual(away.info);
  for (const both of [withFallback(away, here), cascade(here, away)]) {
    expect(both.info).toEqual({ local: false, revision: "r1", pricePerToken: 2 });
  }
  expect([here, away, saying()].map((backup) => withFallback(here, backup).info.local)).toEqual([
    true,
    false,
    undefined,
  ]);
});

it("asks the backup when the first model's answer is no answer", async () => {
  const broken = { id: "own", decide: async () => ({ answers: { a: { type: "predicate", probability: 9 } } }) };
  expect((await askOf(withFallback(broken, scriptedModel()))).sources.a).toMatchObject({ backup: "scripted" });
});

it("checks the request of a program that asks a wrapper itself", async () => {
  const model = { id: "own", decide: vi.fn() };
  for (const wrapper of [withRetry(model), withFallback(model, model), cascade(model, model)]) {
    await expect(wrapper.decide({ input: "", questions: { a: predicate("Is it?") } })).rejects.toThrow(
      "input is empty",
    );
  }
  expect(model.decide).not.toHaveBeenCalled();
});

it("asks the backup when a model of the user's own throws its client's error", async () => {
  const own = { id: "own", decide: () => Promise.reject(new TypeError("fetch failed")) };
  const { warnings } = await askOf(withFallback(own, scriptedModel()));
  expect(warnings).toEqual(["scripted answered, because own failed: fetch failed"]);
});

it.each([
  [(model) => withFallback(model), "second argument of withFallback() is neither"],
  [(model) => withFallback([model, model]), "first argument of withFallback() is neither"],
  [(model) => withRetry(model, 3), "last argument of withRetry() is not an object"],
  [(model) => cascade(model), "second argument of cascade() is neither"],
  [
    (model) => cascade(model, model, 0.5),
    "last argument of cascade() is not an object\nGive { minConfidence, audit }.",
  ],
  [() => hostedModel("typesafe/jev-latest"), "argument of hostedModel() is not an object"],
])("names a wrong argument when the model is made: %s", (make, message) => {
  expect(() => make(scriptedModel())).toThrow(message);
});

it("rests a model after three failures in a row, tries it with one call after 30 s, and takes it back", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  let reply = new DecisionModelError("down", { kind: "timeout" });
  const [first, fallback] = [scriptedModel(() => reply, { id: "first" }), scriptedModel()];
  // Each decision makes its wrapper anew.
  const ask = () => decide({ input: "text", questions: { a: predicate("Is it?") }, model: first, fallback });
  for (let call = 0; call < 5; call++) await ask();
  expect([(await ask()).warnings, first.calls.length]).toEqual([
    ["scripted answered, because first keeps failing: down"],
    3,
  ]);
  vi.advanceTimersByTime(30_000);
  await Promise.all([ask(), ask(), ask()]);
  expect(first.calls).toHaveLength(4);
  reply = { a: 1 };
  vi.advanceTimersByTime(30_000);
  expect([await ask(), await ask()].map(({ sources }) => sources.a.model)).toEqual(["first", "first"]);
});

it("asks a resting model when the backup fails", async () => {
  const down = new DecisionModelError("down", { kind: "server" });
  const yes = { a: 1 };
  const model = withFallback(
    scriptedModel([down, down, down, yes], { id: "first" }),
    scriptedModel([yes, yes, yes, down]),
  );
  for (let call = 0; call < 3; call++) await askOf(model);
  expect((await askOf(model)).sources.a.model).toBe("first");
});

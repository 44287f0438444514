import { expect, it, vi } from "vitest";
import { DecisionModelError, decide, predicate, withFallback, withRetry } from "../api/index.js";
import { scriptedModel } from "../api/testing.js";
import { failureOf } from "./hosted/fixtures/servers.js";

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

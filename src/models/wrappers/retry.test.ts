import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { withRetry } from "../../api/wrappers.js";
import { DecisionModelError } from "../../core/errors.js";
import { predicate } from "../../core/questions.js";
import { scriptedModel } from "../../entries/testing.js";

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

const request = { input: "text", questions: { a: predicate("Is it?") } };
const failure = (kind, details = {}) => new DecisionModelError(kind, { kind, ...details });
const busy = (retryAfterMs) => failure("rate_limit", { retryAfterMs });

/** A retrying model that gives `replies` in turn and then answers. `times` has when it was asked. */
function retrying(replies, options = {}) {
  const times = [];
  const model = withRetry(
    scriptedModel(() => replies[times.push(Date.now()) - 1] ?? { a: 1 }),
    options,
  );
  return { times, call: (signal?) => model.decide(request, { signal }).catch((error) => error) };
}

async function settled(...calls) {
  await vi.runAllTimersAsync();
  return Promise.all(calls);
}

it("asks again after a passing failure, waiting longer each time", async () => {
  const { times, call } = retrying([failure("server"), failure("connection"), failure("timeout")]);
  const [result] = await settled(call());
  expect(result.answers.a.probability).toBe(1);
  for (const [index, full] of [500, 1000, 2000].entries()) {
    expect(times[index + 1] - times[index]).toBeGreaterThanOrEqual(full * 0.75);
    expect(times[index + 1] - times[index]).toBeLessThanOrEqual(full);
  }
});

it.each([failure("quota", { status: 429 }), failure("auth"), failure("invalid_request"), new TypeError("bug")])(
  "does not ask again after %s",
  async (error) => {
    const { times, call } = retrying([error]);
    expect([await settled(call()), times]).toEqual([[error], [0]]);
  },
);

it("makes every caller wait out one pause", async () => {
  const onPause = vi.fn();
  const { times, call } = retrying([busy(3000)], { onPause });
  const first = call();
  await vi.advanceTimersByTimeAsync(1000);
  await settled(first, call(), call());
  expect([times, onPause.mock.calls]).toEqual([[0, 3000, 3000, 3000], [[3000]]]);
});

it("caps Retry-After", async () => {
  const { times, call } = retrying([busy(86_400_000)]);
  await settled(call());
  expect(times).toEqual([0, 60_000]);
});

it("gives up after its attempts, and stays uncertain if any of them was", async () => {
  const { times, call } = retrying([failure("timeout", { uncertain: true }), busy(1), busy(1)], { attempts: 3 });
  const [error] = await settled(call());
  expect(error).toMatchObject({ kind: "rate_limit", uncertain: true, message: "rate_limit (after 3 attempts)" });
  expect(times).toHaveLength(3);
});

it("keeps going through rate limits while other calls get through", async () => {
  const served = new Set();
  const onePerSecond = () => (served.has(Date.now()) ? busy(1000) : served.add(Date.now()) && { a: 1 });
  const model = withRetry(scriptedModel(onePerSecond), { attempts: 3 });
  const results = await settled(...Array.from({ length: 20 }, () => model.decide(request)));
  expect(results.map(({ answers }) => answers.a.probability)).toEqual(Array(20).fill(1));
});

it("fails at once when the wait would pass the deadline", async () => {
  const { times, call } = retrying([busy(5000)], { deadlineMs: 2000 });
  expect([(await call()).kind, (await call()).kind, times]).toEqual(["rate_limit", "rate_limit", [0]]);
});

it("ends an attempt that is still out at the deadline", async () => {
  const { call } = retrying([new Promise(() => {})], { deadlineMs: 2000 });
  expect(await settled(call())).toMatchObject([{ kind: "timeout", uncertain: true }]);
  expect(Date.now()).toBe(2000);
});

it("stops waiting on an abort, and leaves no timer", async () => {
  const controller = new AbortController();
  const outcome = retrying([busy(5000)]).call(controller.signal);
  await vi.advanceTimersByTimeAsync(10);
  controller.abort("enough");
  expect([await outcome, vi.getTimerCount()]).toEqual(["enough", 0]);
});

it("lets a rate limiter hold back every attempt", async () => {
  const beforeAttempt = () => new Promise((resolve) => setTimeout(resolve, 100));
  const { times, call } = retrying([busy(1000)], { beforeAttempt });
  await settled(call());
  expect(times).toEqual([100, 1200]);
});

it("refuses a misspelt or negative option", () => {
  expect(() => retrying([], { atempts: 2 })).toThrow(/Did you mean "attempts"/);
  expect(() => retrying([], { deadlineMs: -1 })).toThrow(/at least 0/);
});

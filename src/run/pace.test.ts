import { afterEach, expect, it, vi } from "vitest";
import { evenTurns, paceOf } from "./pace.js";

afterEach(() => vi.restoreAllMocks());

/** The times at which turns are given to someone who asks every `stepMs`. */
function turnTimes(rate, stepMs, untilMs) {
  const [turns, times, clock] = [evenTurns(rate), [], vi.spyOn(performance, "now")];
  for (let now = 0; now < untilMs; now += stepMs) {
    clock.mockReturnValue(now);
    while (turns.take() === 0) times.push(now);
  }
  return times;
}

it("spaces turns evenly, and saves none up while idle", () => {
  expect(turnTimes(4, 1, 1000)).toEqual([0, 250, 500, 750]);
  expect(turnTimes(4, 5000, 11_000)).toEqual([0, 5000, 10_000]);
});

it("reaches a rate that is finer than its timers", () => {
  expect(turnTimes(2000, 4, 1001)).toHaveLength(2001);
});

it("fails those who wait for a turn as soon as it is halted", async () => {
  const pace = paceOf(evenTurns(1 / 3600));
  await pace.beforeAttempt();
  const waiting = Promise.allSettled([pace.beforeAttempt(), pace.beforeAttempt()]);
  pace.halt("spent");
  expect(await waiting).toEqual(Array(2).fill({ status: "rejected", reason: "spent" }));
});

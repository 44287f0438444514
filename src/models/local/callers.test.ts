import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, it } from "vitest";
import { enterCall } from "./callers.js";

const callersOf = (count, signal) => new Set(Array.from({ length: count }, () => enterCall(signal).caller));

it.each([
  ["share a signal", () => new AbortController().signal],
  ["are made at one moment", () => undefined],
])("counts many calls that %s as one caller's, and a few as their own", async (_, newSignal) => {
  const signal = newSignal();
  expect(callersOf(8, signal).size).toBe(8);
  const crowd = callersOf(200, signal);
  expect(crowd.size).toBe(1);
  await nextTurn();
  expect(crowd).not.toContain(enterCall(newSignal()).caller);
  await nextTurn();
});

it("makes no crowd of calls that follow one another", () => {
  const { signal } = new AbortController();
  for (let call = 0; call < 20; call++) enterCall(signal).leave();
  expect(callersOf(2, signal).size).toBe(2);
});

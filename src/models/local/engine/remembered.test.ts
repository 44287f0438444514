import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, it, vi } from "vitest";
import { untilAborted } from "../../../core/abort.js";
import { remembered, sharedWork } from "./remembered.js";

it("does not keep alive the texts that its keys were cut from", () => {
  setFlagsFromString("--expose-gc");
  const heap = () => runInNewContext("gc()") ?? process.memoryUsage().heapUsed;
  const wordOf = remembered(1000, (word) => ({ word }));
  const before = heap();
  for (let text = 0; text < 500; text++) wordOf(`a-long-new-word-${text} ${"x".repeat(100_000)}`.match(/\S+/)[0]);
  expect(heap() - before).toBeLessThan(10e6);
  expect(wordOf("a-long-new-word-0")).toBe(wordOf("a-long-new-word-0"));
});

it("does shared work once", async () => {
  const work = vi.fn(async (key) => key.length);
  const lengthOf = sharedWork(8, work);
  expect([...(await Promise.all([lengthOf("abc"), lengthOf("abc")])), await lengthOf("abc")]).toEqual([3, 3, 3]);
  expect(work).toHaveBeenCalledOnce();
});

it("stops shared work with the call that began it, and begins it once more for those that remain", async () => {
  const work = vi.fn((key, signal) => untilAborted(new Promise((resolve) => setImmediate(resolve, key)), signal));
  const shared = sharedWork(8, work);
  const controller = new AbortController();
  const calls = [controller.signal, controller.signal, undefined, undefined].map((signal) => shared("a", signal));
  controller.abort("gone");
  const outcomes = await Promise.allSettled(calls);
  expect(outcomes.map(({ value, reason }) => value ?? reason)).toEqual(["gone", "gone", "a", "a"]);
  expect(work).toHaveBeenCalledTimes(2);
});

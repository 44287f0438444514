import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { paceText, progressBar } from "./progress-bar.js";

it("says nothing of the time left before the first answer, and gives it afterwards", () => {
  vi.useFakeTimers();
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    vi.useRealTimers();
  });
  const bar = progressBar("Answering", 100);
  for (const done of [0, 0, 0, 0, 10]) {
    bar.update(done);
    vi.advanceTimersByTime(10_000);
  }
  bar.stop();
  const lines = write.mock.calls.join("").match(/Answering.*/g);
  expect(lines[0]).toMatch(/ 0\/100 rows$/);
  expect(lines.filter((line) => line.includes("left"))[0]).toMatch(/ 10\/100 rows, 0\.3\/s, 6m 0s left$/);
  expect(lines.join()).not.toMatch(/NF|NaN|LL/);
});

it("gives a time in whole numbers, or none, whatever the counts", () => {
  const count = fc.integer({ min: -5, max: 1e7 });
  fc.assert(
    fc.property(count, fc.nat(1e8), count, (done, ms, remaining) => {
      expect(paceText(done, ms / 1000, remaining)).toMatch(/^$|^, [\d.]+\/s, (\d+h \d+m|(\d+m )?\d+s) left$/);
    }),
    { seed: 1 },
  );
});

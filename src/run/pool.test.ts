import { setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
import { concurrencyFor, runRows } from "./pool.js";

const numbers = (count) => Array.from({ length: count }, (_, n) => n);

/** Runs the rows, and gives the most that were in hand at once. */
async function mostAtOnce(count, options) {
  let [now, most] = [0, 0];
  const work = async () => {
    most = Math.max(most, ++now);
    await setImmediate();
    now--;
  };
  await runRows(numbers(count), work, options);
  return most;
}

it("has as many rows in hand as it is told, and fewer of long ones", async () => {
  expect(await mostAtOnce(40, { concurrency: 7 })).toBe(7);
  expect(await mostAtOnce(40, { concurrency: 7, characters: () => 8 * 2 ** 20 })).toBe(4);
});

it("gives many rows only to a model that says it is on this machine", () => {
  expect([{ id: "acme/judge", info: { local: true } }, { id: "local" }].map(concurrencyFor)).toEqual([256, 16]);
});

it("reads no further ahead than one row", async () => {
  let [read, done, lead] = [0, 0, 0];
  function* rows() {
    while (read < 50) yield read++;
  }
  const work = async () => {
    await setImmediate();
    lead = Math.max(lead, read - done++);
  };
  await runRows(rows(), work, { concurrency: 3 });
  expect([done, lead]).toEqual([50, 4]);
});

it.each([
  ["connection", 16],
  ["server", 200],
])("stops after a stretch of %s failures: %i", async (kind, expected) => {
  let tried = 0;
  const work = async (row) => (++tried && row === 9 ? "answered" : { error: "down", kind });
  await expect(runRows(numbers(999), work, { concurrency: 1 })).rejects.toMatchObject({
    kind,
    message: `stopped after ${expected} failures in a row, the last being: down`,
  });
  expect(tried).toBe(10 + expected);
});

it("lets the rows in hand finish after a throw, and starts no other", async () => {
  const done = [];
  const work = async (row) => {
    await setImmediate();
    if (row === 0) throw new Error("no credit");
    done.push(row);
  };
  await expect(runRows(numbers(99), work, { concurrency: 3 })).rejects.toThrow("no credit");
  expect(done).toEqual([1, 2]);
});

it("aborts the calls that outlast the grace, and rejects with the signal's reason", async () => {
  const stop = new AbortController();
  const work = (_, signal) => {
    stop.abort("enough");
    return new Promise((_, reject) => signal.addEventListener("abort", () => reject(new Error("cut"))));
  };
  await expect(runRows(numbers(9), work, { concurrency: 2, signal: stop.signal, graceMs: 0 })).rejects.toBe("enough");
});

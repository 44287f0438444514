import fc from "fast-check";
import { expect, it } from "vitest";
import { assignCaller, batched } from "./batcher.js";

function recording(rules) {
  const batches = [];
  const run = batched(async (rows) => {
    batches.push(rows);
    if (rows.flat().includes(-1)) throw new Error("bad row");
    return rows.map((row) => row.join());
  }, rules);
  return { batches, run };
}
const rules = { lengthOf: (row) => row.length, tokens: 20, alike: (a, b) => Math.abs(a - b) <= 1 };

it("batches concurrent rows of like length, the oldest first", async () => {
  const { batches, run } = recording(rules);
  await Promise.all([[1], [2, 2, 2, 2], [3, 3], [4, 4, 4, 4]].map((row) => run(row)));
  expect(batches).toEqual([
    [[1], [3, 3]],
    [
      [2, 2, 2, 2],
      [4, 4, 4, 4],
    ],
  ]);
});

it("gives every row its own result, within the batch limit", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(fc.nat(), { minLength: 1, maxLength: 30, size: "max" }), { size: "medium" }),
      async (rows) => {
        const { batches, run } = recording(rules);
        expect(await Promise.all(rows.map((row) => run(row)))).toEqual(rows.map((row) => row.join()));
        expect(batches.filter((batch) => batch.length > 1 && batch.flat().length > 20)).toEqual([]);
      },
    ),
  );
});

it("never runs a row that was aborted, and goes on after a failed batch", async () => {
  const { batches, run } = recording(rules);
  const results = await Promise.allSettled([run([7], AbortSignal.abort()), run([-1]), run([5, 5, 5])]);
  expect(results.map(({ status }) => status)).toEqual(["rejected", "rejected", "fulfilled"]);
  expect(batches).toEqual([[[-1]], [[5, 5, 5]]]);
});

/** Two networks that note whose rows they run. `during` is called within each run, when a real call would arrive. */
function sharedNetworks(during = () => {}) {
  const turns = [];
  const network = () =>
    batched(
      async (rows) => {
        turns.push(rows.map(({ name }) => name));
        during(turns.length);
        return rows;
      },
      { lengthOf: ({ length }) => length, tokens: 512, alike: () => true },
    );
  const [reader, embedder] = [network(), network()];
  const ask = (name, rows, length, { caller, run = reader, signal = new AbortController().signal } = {}) => {
    if (caller) assignCaller(signal, caller);
    return Promise.all(Array.from({ length: rows }, () => run({ name, length }, signal)));
  };
  return { turns, ask, embedder };
}

it.each([
  ["a long input", (ask) => [ask("long", 18, 240)]],
  ["a flood of long inputs", (ask) => Array.from({ length: 16 }, () => ask("long", 18, 240))],
  ["a batch of short ones", (ask) => Array.from({ length: 256 }, () => ask("row", 1, 20, { caller: "batch" }))],
  ["another network's long input", (ask, embedder) => [ask("long", 18, 240, { run: embedder })]],
])("gives a short call the very next turn, and all of it, beside %s", async (_, load) => {
  const { turns, ask, embedder } = sharedNetworks((turn) => turn === 2 && ask("short", 1, 20));
  await Promise.all(load(ask, embedder));
  expect(turns[2]).toEqual(["short"]);
});

it("finishes a long call while short ones never stop coming", async () => {
  let finished = false;
  const { turns, ask } = sharedNetworks(() => finished || Array.from({ length: 5 }, () => ask("short", 1, 100)));
  await ask("long", 8, 500);
  finished = true;
  expect(turns.length).toBeLessThanOrEqual(8 * 4);
  await ask("last", 1, 9000);
});

it("runs a caller that is alone in full batches", async () => {
  const { turns, ask } = sharedNetworks();
  await Promise.all(Array.from({ length: 256 }, () => ask("row", 1, 32, { caller: "batch" })));
  expect(turns.map((rows) => rows.length)).toEqual(Array(16).fill(16));
});

it("runs no more of a call's rows once it is aborted", async () => {
  const controller = new AbortController();
  const { turns, ask } = sharedNetworks(() => controller.abort(new Error("enough")));
  await expect(ask("long", 18, 500, { signal: controller.signal })).rejects.toThrow("enough");
  await ask("next", 18, 500);
  expect(turns.flat().filter((name) => name === "long")).toHaveLength(1);
});

import fc from "fast-check";
import { expect, it } from "vitest";
import { batched } from "./batcher.js";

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

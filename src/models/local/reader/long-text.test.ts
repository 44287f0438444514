import fc from "fast-check";
import { expect, it } from "vitest";
import { discounted, readInWindows } from "./long-text.js";

const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);

it("reads every token, in rows of a bounded length, and keeps a short member in each", async () => {
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 5000 }), async (length) => {
    const [document, question] = [range(length), range(10, -10)];
    const rows = [];
    await readInWindows([document, question], true, async (ids) => [rows.push(ids) % 5]);
    expect(new Set(rows.flat()).size).toBe(length + 10);
    expect(rows.filter((ids) => ids.length > 460 || !ids.includes(-10) || !ids.includes(-1))).toEqual([]);
  });
  await fc.assert(property, { numRuns: 30 });
});

it.each([
  ["a yes", 4, -3],
  ["a no", -4, 3],
])("lets %s in one window decide, if it still does beside the opposite window", async (_, found, otherwise) => {
  const odds = await readInWindows([range(3000)], true, async (ids) => [ids.includes(2500) ? found : otherwise]);
  expect(odds).toEqual({ telling: [found], typical: [otherwise], windows: 17 });
});

it("discounts what stands out by the number of windows, and never past the typical", () => {
  const at = (windows) => discounted({ telling: [1, -3, 2], typical: [-3, 3, 2], windows }, 0.5);
  expect(at(1)).toEqual([1, -3, 2]);
  expect(at(Math.E ** 4)).toEqual([-1, -1, 2].map((odds) => expect.closeTo(odds)));
  expect(at(Math.E ** 100)).toEqual([-3, 3, 2]);
});

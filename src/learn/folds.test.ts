import { expect, it } from "vitest";
import { foldsOf } from "./folds.js";

/** Rows of one `group` have the same embedding, and all others are at right angles. */
const row = (label, group) => ({ label, group, embedding: new Float32Array(100).with(group, 1) });

it("holds each row out once, and spreads every label over the folds", async () => {
  const rows = Array.from({ length: 50 }, (_, index) => row(index < 10 ? 0 : 1, index));
  const folds = await foldsOf(rows, () => {});
  expect(new Set(folds.flatMap(({ held }) => held)).size).toBe(50);
  expect(folds.map(({ held, training }) => [held.filter(({ label }) => label === 0).length, training.length])).toEqual(
    Array(5).fill([2, 40]),
  );
});

it("never learns from a held-out row's near copy", async () => {
  const rows = Array.from({ length: 84 }, (_, index) => row(0, index % 21));
  for (const { held, training } of await foldsOf(rows, () => {})) {
    expect(held.filter(({ group }) => training.some((other) => other.group === group))).toEqual([]);
  }
});

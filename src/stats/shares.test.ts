import { expect, it } from "vitest";
import { fisherTest, standing } from "./shares.js";

const p = (a, ofA, b, ofB) => fisherTest({ count: a, of: ofA }, { count: b, of: ofB });

it("gives the chances of Fisher's exact test", () => {
  // The lady tasting tea: 1, 16, 36, 16 and 1 ways of 70.
  expect(p(4, 4, 0, 4)).toBeCloseTo(2 / 70, 12);
  expect(p(1, 4, 3, 4)).toBeCloseTo(34 / 70, 12);
  expect(p(1, 10, 11, 14)).toBeCloseTo(0.002759, 6);
  expect([p(0, 9, 0, 5), p(9, 9, 5, 5), p(0, 1e6, 1e6, 1e6)]).toEqual([1, 1, 0]);
});

it("agrees with the normal curve on a million rows", () => {
  expect(p(500_000, 1e6, 501_386, 1e6)).toBeCloseTo(0.05, 3);
});

it("lets a test stand only while all that are stronger do", () => {
  const standingOf = (values) =>
    standing(
      values.map((pValue) => ({ pValue })),
      0.05,
    ).map(({ pValue }) => pValue);
  expect(standingOf([0.04, 0.01, 0.02])).toEqual([0.01, 0.02, 0.04]);
  expect(standingOf([0.04, 0.01, 0.03])).toEqual([0.01]);
});

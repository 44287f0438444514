import { expect, it } from "vitest";
import { fitGates } from "./gates.js";

const plan = { ungated: [0, 1], unseen: [], catchAll: { outcome: 2, hasRows: false, share: 0.3 }, reads: false };
const gatesOf = (rows) => fitGates(rows, plan, () => {});

/** Rows of the first option, this near to its other rows. */
const rowsAt = (count, near, isRandom) =>
  Array(count).fill({ label: 0, isRandom, logits: [2, 0, 0], nearness: [near, 0.3, 0], described: [1, 0, 0] });

it("sets the catch-all by the random rows alone where there are enough, and not by those that were picked for being hard", async () => {
  const hard = rowsAt(200, 0.4, false);
  expect(await gatesOf([...hard, ...rowsAt(50, 0.8, true)])).toEqual(await gatesOf(rowsAt(50, 0.8, true)));
  expect(await gatesOf([...hard, ...rowsAt(9, 0.8, true)])).toEqual(await gatesOf([...hard, ...rowsAt(9, 0.8, false)]));
});

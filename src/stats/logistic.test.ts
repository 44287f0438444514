import fc from "fast-check";
import { expect, it } from "vitest";
import { softmax } from "../core/softmax.js";
import { commonNgrams, ngramCounts, ngramRow } from "../models/learned/ngrams.js";
import { denseRow, logitsOf } from "./linear.js";
import { fitLogistic } from "./logistic.js";
import { seededRandom } from "./random.js";

function noisyExamples(seed, classes) {
  const random = seededRandom(seed);
  return Array.from({ length: 120 }, () => {
    const label = Math.floor(random() * classes);
    const values = Float32Array.from({ length: 6 }, (_, index) => random() - 0.5 + (index === label ? 0.5 : 0));
    return { row: denseRow(values), label, weight: 0.5 + random() };
  });
}

it("finds weights that no small change improves on", async () => {
  const setting = [fc.nat(), fc.integer({ min: 2, max: 6 }), fc.constantFrom(0.1, 1, 10)];
  const property = fc.asyncProperty(...setting, async (seed, classes, cost) => {
    const examples = noisyExamples(seed, classes);
    const model = await fitLogistic(examples, { classes, features: 6, cost });
    const rowLoss = (linear, { row, label, weight }) => -weight * Math.log(softmax([...logitsOf(linear, row)])[label]);
    const loss = (weights) =>
      examples.reduce((sum, example) => sum + cost * rowLoss({ ...model, weights }, example), 0) +
      Math.hypot(...weights) ** 2 / 2;
    const moves = [...model.weights.keys()].flatMap((at) =>
      [-0.3, -0.03, 0.03, 0.3].map((by) => loss(model.weights.with(at, model.weights[at] + by))),
    );
    expect(Math.min(...moves)).toBeGreaterThan(0.9995 * loss(model.weights));
  });
  await fc.assert(property, { numRuns: 10 });
});

it("gives the same weights for the same examples", async () => {
  const weights = () => fitLogistic(noisyExamples(1, 3), { classes: 3, features: 6, cost: 5 });
  expect(await weights()).toEqual(await weights());
});

it("learns from n-grams, through a typo and another letter case", async () => {
  const texts = ["please refund my money", "the password does not work"].map((text) => ngramCounts(text));
  const vocabulary = commonNgrams(new Map(texts.flatMap((counts) => [...counts])), 2, 1);
  const examples = texts.map((counts, label) => ({ row: ngramRow(counts, vocabulary), label }));
  const model = await fitLogistic(examples, { classes: 2, features: vocabulary.rarity.length, cost: 10 });
  const second = (text) => softmax([...logitsOf(model, ngramRow(ngramCounts(text), vocabulary))])[1];
  expect(second("REFNUD")).toBeLessThan(0.5);
  expect(second("Pasword")).toBeGreaterThan(0.6);
});

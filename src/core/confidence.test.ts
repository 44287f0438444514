import fc from "fast-check";
import { expect, it } from "vitest";
import { predicateAnswer } from "./answers.js";
import { choiceConfidence, scoreConfidence } from "./confidence.js";
import { softmax } from "./softmax.js";

it("gives TypeSafe's confidence for choices and scores", () => {
  expect([[0.8, 0.2], [0.8, 0.1, 0.1], [1]].map(choiceConfidence)).toEqual([0.6, 0.7, 1]);
  expect(
    [
      [0.8, 0.1, 0.1],
      [0.5, 0, 0.5],
      [0, 0, 0.65, 0.35],
    ].map(scoreConfidence),
  ).toEqual([0.55, 0, 0.65]);
});

it("gives a predicate |2p - 1|, without float noise", () => {
  expect([0, 0.15, 0.5, 0.85, 1].map((p) => predicateAnswer(p).confidence)).toEqual([1, 0.7, 0, 0.7, 1]);
});

it("stays within 0..1 for any distribution", () => {
  const distribution = fc.array(fc.double({ min: -50, max: 50, noNaN: true }), { minLength: 1 }).map(softmax);
  fc.assert(fc.property(distribution, (p) => [choiceConfidence(p), scoreConfidence(p)].every((c) => c >= 0 && c <= 1)));
});

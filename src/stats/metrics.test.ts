import { expect, it } from "vitest";
import { choiceAnswer, predicateAnswer, scoreAnswer } from "../core/answers.js";
import { markOf } from "./marks.js";
import { atThresholds, confusions, metricsOf, reliability } from "./metrics.js";

const yesNo = (...rows) => rows.map(([probability, label]) => markOf({ answer: predicateAnswer(probability), label }));

it("measures Brier score and calibration error on the probability of the top answer", () => {
  const metrics = metricsOf(yesNo([0.9, true], [0.1, true], [0.6, true], [0.4, false]));
  expect(metrics).toMatchObject({ rows: 4, correct: 3, accuracy: 0.75 });
  expect(metrics.brier).toBeCloseTo((0.01 + 0.81 + 0.16 + 0.16) / 4);
  expect(metrics.ece).toBeCloseTo(0.5 * 0.4 + 0.5 * 0.4);
});

it("counts a predicate as yes from 0.5", () => {
  expect(yesNo([0.5, true], [0.49, true]).map((mark) => mark.correct)).toEqual([true, false]);
});

it("closes each reliability bin on the right", () => {
  const bins = reliability(yesNo([0.7, true], [0.3, false], [0.71, true], [1, true]));
  expect(bins.map(({ to, rows }) => [to, rows])).toEqual([
    [0.7, 2],
    [0.8, 1],
    [1, 1],
  ]);
});

it("counts a score as right when its likeliest level is, and gives its mean error in levels", () => {
  const metrics = metricsOf([markOf({ answer: scoreAnswer(["low", "middle", "high"], [0.4, 0.25, 0.35]), label: 0 })]);
  expect(metrics.accuracy).toBe(1);
  expect(metrics.levelError).toBeCloseTo(0.95);
});

it("gives coverage and accuracy from each confidence up", () => {
  const table = atThresholds(yesNo([0.95, true], [0.6, false]));
  expect(table[0]).toEqual({ threshold: 0, answered: 2, coverage: 1, accuracy: 0.5 });
  expect(table.find(({ threshold }) => threshold === 0.9)).toMatchObject({ coverage: 0.5, accuracy: 1 });
  expect(table.at(-1)).toMatchObject({ answered: 0, accuracy: null });
});

it("lists the commonest confusions first", () => {
  const said = (pick, label) => markOf({ answer: choiceAnswer([pick, "z"], [1, 0]), label });
  expect(confusions([said("a", "b"), said("c", "d"), said("c", "d"), said("e", "e")], 5)).toEqual([
    { label: "d", said: "c", count: 2 },
    { label: "b", said: "a", count: 1 },
  ]);
});

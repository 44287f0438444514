import { softmax } from "../src/core/softmax.js";
import { solve } from "../src/stats/solve.js";

/** The share of yes/no labels taken to be wrong. Without it, an easy set would make the model too sure. */
const DOUBT = 0.015;
const RIDGE = 1e-4;

/** A case's probabilities: each of its `outcomes` is a list of features, and its log-odds are those times the weights. */
export const probabilitiesOf = ({ outcomes }, weights) =>
  softmax(outcomes.map((features) => features.reduce((sum, feature, index) => sum + feature * weights[index], 0)));

/** The weights under which the cases' `truth`s are likeliest. */
export function likeliestWeights(cases) {
  let weights = cases[0].outcomes[0].map(() => 0);
  const total = cases.reduce((sum, { share }) => sum + share, 0);
  for (let round = 0; round < 30; round++) {
    const system = weights.map((weight, row) => [
      ...weights.map((_, column) => (row === column ? RIDGE : 0)),
      RIDGE * weight,
    ]);
    for (const { outcomes, truth, share } of cases) {
      const probabilities = probabilitiesOf({ outcomes }, weights);
      const doubt = outcomes.length === 2 ? DOUBT : 0;
      const means = weights.map((_, index) =>
        outcomes.reduce((sum, features, at) => sum + features[index] * probabilities[at], 0),
      );
      for (const [at, features] of outcomes.entries()) {
        const apart = features.map((feature, index) => feature - means[index]);
        const terms = [...apart.map((each) => each * probabilities[at]), at === truth ? doubt - 1 : -doubt];
        for (const [row, own] of apart.entries()) {
          for (const [column, term] of terms.entries()) system[row][column] += (share / total) * own * term;
        }
      }
    }
    const step = solve(system);
    // Short steps, since a whole one overshoots while the weights are far from their place.
    const length = Math.max(1, ...step.map(Math.abs));
    weights = weights.map((weight, index) => weight - step[index] / length);
  }
  return weights.map((weight) => Number(weight.toFixed(2)));
}

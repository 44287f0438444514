import { writeFileSync } from "node:fs";
import { topIndex } from "../../src/core/confidence.js";
import { remembered } from "../../src/models/local/engine/remembered.js";
import { exampleFeatures, likenessesOf } from "../../src/models/local/examples.js";
import { embedIn } from "../../src/models/local/process/engines.js";
import { wordingVector } from "../../src/models/local/shortlist.js";
import { modelsFolder } from "../../src/settings/folders.js";
import { seededRandom, shuffled } from "../../src/stats/random.js";
import { likeliestWeights, probabilitiesOf } from "../newton.js";
import { readTasks } from "./read.js";
import { tasksIn } from "./tasks.js";

/** How many examples an option has, and the share of the options that have any. */
const SUPPLIES = [
  [1, 1],
  [2, 1],
  [5, 1],
  [5, 1],
  [16, 1],
  [1, 0.3],
  [3, 0.5],
  [8, 0.5],
];
const CATCH_ALLS = ["absent", "bare", "with examples"];

/** A task's rows as cases, under one draw of examples. As the engine has it, the catch-all is the first outcome. */
async function casesOf({ family, question, rows, pool }, [count, coverage], catchAll, { embed, random }) {
  const hasStrays = rows.some(({ label }) => label === "other");
  if ((catchAll !== "absent" && !hasStrays) || (family.startsWith("unnamed") && coverage < 1)) return [];
  const names = ["other", ...Object.keys(question.options)];
  const drawn = names.map((name) => {
    const hasAny = name === "other" ? catchAll === "with examples" : random() < coverage;
    return hasAny ? shuffled(pool[name], random).slice(0, count) : [];
  });
  if (drawn.flat().length === 0 || (catchAll === "with examples" && drawn[0].length === 0)) return [];
  const outcomes = await Promise.all(
    [undefined, ...Object.entries(question.options)].map(async (option, at) => ({
      examples: await Promise.all(drawn[at].map(embed)),
      wording: option && (await wordingVector(option, embed)),
    })),
  );
  const first = catchAll === "absent" ? 1 : 0;
  const cases = rows
    .filter(({ label }) => names.includes(label, first))
    .map(async ({ input, label, logits }) => {
      const text = [await embed(input)];
      const read = [logits.at(-1), ...logits.slice(0, -1)];
      const [kind, features] = exampleFeatures(read, likenessesOf(text, outcomes));
      const truth = names.indexOf(label) - first;
      return { family, kind, outcomes: features.slice(first), truth, wasRight: topIndex(read.slice(first)) === truth };
    });
  return Promise.all(cases);
}

function report(family, cases, weights) {
  const mean = (of) => (cases.reduce((sum, each) => sum + of(each), 0) / cases.length).toFixed(3);
  const probabilities = (each) => probabilitiesOf(each, weights[each.kind]);
  const [without, right] = [
    mean((each) => each.wasRight),
    mean((each) => topIndex(probabilities(each)) === each.truth),
  ];
  console.log(
    `${family}: ${without} without, ${right} with, ${mean((each) => Math.max(...probabilities(each)))} expected`,
  );
}

export async function fitWeights(tasks, embed) {
  const context = { embed, random: seededRandom(2) };
  const cases = [];
  for (const task of tasks) {
    for (const supply of SUPPLIES) {
      for (const catchAll of CATCH_ALLS) cases.push(...(await casesOf(task, supply, catchAll, context)));
    }
  }
  const families = [...new Set(cases.map(({ family }) => family))].map((name) => [
    name,
    cases.filter(({ family }) => family === name),
  ]);
  const width = Math.max(...cases[0].outcomes.map(({ length }) => length));
  for (const [, own] of families) {
    for (const each of own) {
      // A family counts by the square root of its size, so that none drowns the rest.
      each.share = own.length ** -0.5;
      each.outcomes = each.outcomes.map((features) => Array.from({ length: width }, (_, at) => features[at] ?? 0));
    }
  }
  const kinds = ["fewOptions", "manyOptions"];
  const weights = Object.fromEntries(
    kinds.map((kind) => [kind, likeliestWeights(cases.filter((each) => each.kind === kind))]),
  );
  const lines = kinds.map((kind) => `  "${kind}": [${weights[kind].join(", ")}]`);
  writeFileSync("src/models/local/examples.weights.json", `{\n${lines.join(",\n")}\n}\n`);
  for (const [name, own] of families) report(name, own, weights);
}

export async function main(folder) {
  const random = seededRandom(1);
  const embed = embedIn(modelsFolder());
  const tasks = await readTasks(tasksIn(folder, (items) => shuffled(items, random)));
  await fitWeights(
    tasks,
    remembered(10_000, (text) => embed(text)),
  );
}

// node bench/learn/accuracy.js FOLDER [SET…]
// Learns each set's training file, and measures it on the evaluation file with `sayso eval`.
import { join } from "node:path";
import { decide } from "sayso";
import { learn } from "sayso/learn";
import { cli, node } from "../harness.js";
import { showBesideJev } from "../jev.js";
import { openSet, scratch } from "./sets.js";

const TRIALS = [
  { set: "banking77", perClass: 10, accuracy: 0.85 },
  { set: "banking77", accuracy: 0.925, ece: 0.05 },
  { set: "banking77", options: { maxError: 0.05 }, accuracy: 0.925 },
  { set: "clinc150", accuracy: 0.9 },
  { set: "shop-support", accuracy: 0.76 },
  { set: "sms-spam", accuracy: 0.986, ece: 0.05 },
  { set: "xsid", options: { embedder: "multilingual" }, accuracy: 0.87, ece: 0.05 },
  { set: "review-sentiment", accuracy: 0.64, againstNoLabels: true },
];

const [folder, ...wanted] = process.argv.slice(2);
const out = join(scratch, "trial.sayso.json");

function firstOfEach(rows, count = rows.length) {
  const seen = new Map();
  return rows.filter(({ label }) => seen.set(label, (seen.get(label) ?? 0) + 1).get(label) <= count);
}

function evaluate(set, model) {
  const [rows, question] = [".jsonl", ".question.json"].map((ending) => join(folder, set + ending));
  return JSON.parse(
    node([cli, "eval", rows, "--questions", question, "--model", model, "--json"], { cwd: ".", maxBuffer: 2 ** 26 }),
  );
}

function show(what, value, target, met) {
  console.log(
    `  ${what} ${value.toFixed(3)}${target === undefined ? "" : ` (target ${target}: ${met ? "met" : "MISSED"})`}`,
  );
}

for (const { set, perClass, options, ...targets } of TRIALS.filter(
  ({ set }) => wanted.length === 0 || wanted.includes(set),
)) {
  const { questions, training, evaluation } = openSet(folder, set);
  const { file, reports } = await learn({ rows: firstOfEach(training, perClass), questions, out, ...options });
  console.log(
    `${set}: ${reports.answer.rows} rows, ${reports.answer.features.join(" + ")}, ${(file.length / 1e6).toFixed(2)} MB`,
  );
  const measured = evaluate(set, out);
  const { accuracy, ece } = measured;
  const eceTarget = targets.againstNoLabels ? evaluate(set, "local").ece : targets.ece;
  show("accuracy", accuracy, targets.accuracy, accuracy >= targets.accuracy);
  show("calibration error", ece, eceTarget, ece <= eceTarget);
  showBesideJev(measured);
  if (!options?.maxError) continue;
  const results = await Promise.all(evaluation.map(({ input }) => decide({ input, questions, model: out })));
  const right = results.flatMap(({ answers, sources }, index) =>
    sources.answer.certified ? [answers.answer.choice === evaluation[index].label] : [],
  );
  const [coverage, error] = [right.length / evaluation.length, right.filter((one) => !one).length / right.length];
  show("share certified", coverage, 0.8, coverage >= 0.8);
  show("error among those", error, options.maxError, error < options.maxError);
}

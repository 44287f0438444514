// The embedded model with no labels:  node bench/local/accuracy.js FOLDER [SET[:ROWS] ...]
// A set is a path in FOLDER, less its extension. SAYSO_MODEL names another model, and SAYSO_PRECISION=fp32 leaves int8.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { loadSource } from "../../training/load-source.js";
import { showBesideJev } from "../jev.js";
import { rowsOf } from "./sets.js";

const { decide } = await import("../../dist/index.js");
const { markOf } = await loadSource(new URL("../../src/stats/marks.ts", import.meta.url));
const { metricsOf } = await loadSource(new URL("../../src/stats/metrics.ts", import.meta.url));
const { sum } = await loadSource(new URL("../../src/stats/sum.ts", import.meta.url));
const { outcomesOf } = await loadSource(new URL("../../src/core/questions.ts", import.meta.url));
const { Scorecard } = await loadSource(new URL("../../src/eval/scorecard.ts", import.meta.url));

const [folder, ...named] = process.argv.slice(2);
const judgements = readdirSync(join(folder, "judgements"))
  .filter((file) => file.endsWith(".jsonl"))
  .map((file) => `judgements/${file.replace(".jsonl", "")}`);
const decisions = [
  "everyday",
  "boolq",
  "nlupp",
  "sms-spam",
  "banking77",
  "clinc150",
  "shop-support",
  "review-sentiment",
];
const all = [...judgements, "faults/answers", ...decisions.map((set) => `decisions/${set}`)];
/** The entailment recipe was fitted on these sets' first rows, so they are left out for either recipe. */
const FITTED_ROWS = { "decisions/nlupp": 560, "decisions/shop-support": 200 };
const model = process.env.SAYSO_MODEL ?? "local";

async function marked(row, line, scorecard) {
  const { input, question, label } = row;
  const { answers, sources, warnings } = await decide({ input, questions: { question }, model });
  scorecard.answered({ ...row, name: "question", line }, answers.question, sources.question);
  const { probability, probabilities = [probability, 1 - probability] } = answers.question;
  const isSure = Math.max(...Object.values(probabilities)) >= 0.9;
  return { ...markOf({ answer: answers.question, label }), isSure, isFlattened: warnings.length > 0 };
}

function summary(marks) {
  const { accuracy, ece } = metricsOf(marks);
  const sure = marks.filter(({ isSure }) => isSure);
  const wrong = sure.length > 0 ? 1 - metricsOf(sure).accuracy : 0;
  const flattened = marks.filter(({ isFlattened }) => isFlattened).length;
  return `${marks.length} rows, accuracy ${accuracy.toFixed(3)}, calibration error ${ece.toFixed(3)}, sure ${(sure.length / marks.length).toFixed(3)} with ${wrong.toFixed(3)} wrong, ${flattened} flattened`;
}

/** The accuracy of the best guess that reads no text: at random, or the commonest label of each of a few questions. */
function guessedShare(rows) {
  const wordings = [...new Set(rows.map(({ question }) => question.instructions))];
  const rowsAsking = (wording) => rows.filter(({ question }) => question.instructions === wording);
  const groups = wordings.length > 10 ? [rows] : wordings.map(rowsAsking);
  const commonest = (group) => {
    const counts = new Map();
    for (const { label } of group) counts.set(label, (counts.get(label) ?? 0) + 1);
    return Math.max(...counts.values());
  };
  const atRandom = ({ question }) => 1 / outcomesOf(question).length;
  return Math.max(sum(groups.map(commonest)), sum(rows.map(atRandom))) / rows.length;
}

const tasks = [];
const sets = (named.length > 0 ? named : all).flatMap((name) => (name === "judgements" ? judgements : name));
for (const [set, limit] of sets.map((name) => name.split(":"))) {
  const rows = rowsOf(folder, set).slice(FITTED_ROWS[set]).slice(0, limit);
  const scorecard = new Scorecard();
  const marks = await Promise.all(rows.map((row, line) => marked(row, line, scorecard)));
  console.log(`${set}: ${summary(marks)}; a guess gets ${guessedShare(rows).toFixed(3)}`);
  showBesideJev(scorecard.report());
  if (judgements.includes(set)) tasks.push(marks);
}
if (tasks.length > 0) {
  const mean = sum(tasks.map((marks) => metricsOf(marks).accuracy)) / tasks.length;
  console.log(`judgements: mean of the tasks ${mean.toFixed(3)}; pooled, ${summary(tasks.flat())}`);
}

// The embedded model with no labels, in both precisions:  node bench/local/accuracy.js FOLDER [SET[:ROWS] ...]
// FOLDER holds the public data sets. Answers are kept in .scratch/, so a run that is stopped goes on.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadSource } from "../../scripts/load-source.js";
import { root } from "../harness.js";

const { decide } = await import("../../dist/index.js");
const { markOf } = await loadSource(new URL("../../src/measure/marks.ts", import.meta.url));
const { metricsOf } = await loadSource(new URL("../../src/measure/metrics.ts", import.meta.url));
const { outcomeOf } = await loadSource(new URL("../../src/core/answers.ts", import.meta.url));

const SETS = [
  "everyday",
  "nlupp",
  "sms-spam",
  "banking77",
  "clinc150",
  "shop-support",
  "review-sentiment",
  "boolq:500",
];
/** The constants were fitted on these sets' first rows, so those are left out. */
const FITTED_ROWS = { nlupp: 560, "shop-support": 200 };
const [folder, ...named] = process.argv.slice(2);
const precisions = process.env.SAYSO_PRECISION ? [process.env.SAYSO_PRECISION] : ["int8", "fp32"];
const lines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

async function answersTo(set, rows, precision) {
  process.env.SAYSO_PRECISION = precision;
  const kept = join(root, `.scratch/${set}.${precision}.jsonl`);
  const answers = existsSync(kept) ? lines(kept) : [];
  while (answers.length < rows.length) {
    const asked = rows.slice(answers.length, answers.length + 128).map(async ({ input, question }) => {
      const result = await decide({ input, questions: { question }, model: "local" });
      return result.answers.question;
    });
    const more = await Promise.all(asked);
    appendFileSync(kept, more.map((answer) => `${JSON.stringify(answer)}\n`).join(""));
    answers.push(...more);
  }
  return answers.slice(0, rows.length);
}

mkdirSync(join(root, ".scratch"), { recursive: true });
for (const [set, limit] of (named.length > 0 ? named : SETS).map((name) => name.split(":"))) {
  const shared = join(folder, `${set}.question.json`);
  const question = existsSync(shared) ? JSON.parse(readFileSync(shared, "utf8")) : undefined;
  const rows = lines(join(folder, `${set}.jsonl`))
    .slice(FITTED_ROWS[set])
    .slice(0, limit)
    .map((row) => ({ question, ...row }));
  const outcomes = [];
  for (const precision of precisions) {
    const answers = await answersTo(set, rows, precision);
    const { accuracy, ece } = metricsOf(answers.map((answer, row) => markOf({ answer, label: rows[row].label })));
    console.log(
      `${set}, ${precision}: ${rows.length} rows, accuracy ${accuracy.toFixed(3)}, calibration error ${ece.toFixed(3)}`,
    );
    outcomes.push(answers.map(outcomeOf));
  }
  const [int8, fp32] = outcomes;
  if (fp32) console.log(`${set}: int8 changes ${int8.filter((outcome, row) => outcome !== fp32[row]).length} answers`);
}

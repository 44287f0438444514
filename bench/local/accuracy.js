// The embedded model with no labels, in both precisions:  node bench/local/accuracy.js FOLDER [SET[:ROWS] ...]
// FOLDER holds the public data sets. Answers are kept in .scratch/, so a run that is stopped goes on.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadSource } from "../../training/load-source.js";
import { root } from "../harness.js";

const { decide } = await import("../../dist/index.js");
const { markOf } = await loadSource(new URL("../../src/stats/marks.ts", import.meta.url));
const { metricsOf } = await loadSource(new URL("../../src/stats/metrics.ts", import.meta.url));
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
/** fp32 is asked only where the top two log-odds of int8 lie this close. The widest gap that it bridged is printed. */
const CLOSE = 0.35;
const [folder, ...named] = process.argv.slice(2);
const lines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function gapOf({ probability, probabilities = [probability, 1 - probability] }) {
  const [top, second] = Object.values(probabilities).sort((a, b) => b - a);
  return Math.log(top / second);
}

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
  const int8 = await answersTo(set, rows, "int8");
  const measured = (answers) => metricsOf(answers.map((answer, row) => markOf({ answer, label: rows[row].label })));
  const { accuracy, ece } = measured(int8);
  console.log(`${set}: ${rows.length} rows, accuracy ${accuracy.toFixed(4)}, calibration error ${ece.toFixed(3)}`);

  const close = [...rows.keys()].filter((row) => gapOf(int8[row]) < CLOSE);
  const again = await answersTo(
    set,
    close.map((row) => rows[row]),
    "fp32",
  );
  const fp32 = int8.map((answer, row) => again[close.indexOf(row)] ?? answer);
  const changed = int8.filter((answer, row) => outcomeOf(answer) !== outcomeOf(fp32[row]));
  const widest = Math.max(0, ...changed.map(gapOf)).toFixed(2);
  console.log(
    `  fp32: accuracy ${measured(fp32).accuracy.toFixed(4)}, ${changed.length} answers differ, widest gap ${widest}`,
  );
}

// What five examples an option gain the embedded model:  node bench/local/examples.js FOLDER [ROWS]
// The examples are drawn at random from each set's training file.
import { join } from "node:path";
import { loadSource } from "../../training/load-source.js";
import { report } from "../harness.js";
import { readLines, rowsOf } from "./sets.js";

const { decide } = await import("../../dist/index.js");
const { markOf } = await loadSource(new URL("../../src/stats/marks.ts", import.meta.url));
const { metricsOf } = await loadSource(new URL("../../src/stats/metrics.ts", import.meta.url));
const { seededRandom, shuffled } = await loadSource(new URL("../../src/stats/random.ts", import.meta.url));

const [folder, limit] = process.argv.slice(2);
const EXAMPLES = 5;
/** The weights were fitted on the shop's first rows, so those are left out. */
const SETS = { banking77: { fitted: 0, atLeast: 8 }, "shop-support": { fitted: 200, atLeast: 0 } };

async function measured(rows, examples) {
  const marks = rows.map(async ({ input, question, label }) => {
    const { answers } = await decide({ input, questions: { q: { ...question, examples } }, model: "local" });
    return markOf({ answer: answers.q, label });
  });
  return metricsOf(await Promise.all(marks));
}

const told = ({ accuracy, ece }) => `${accuracy.toFixed(3)} (calibration error ${ece.toFixed(3)})`;

for (const [set, { fitted, atLeast }] of Object.entries(SETS)) {
  const rows = rowsOf(folder, `decisions/${set}`).slice(fitted).slice(0, limit);
  const examples = {};
  for (const { input, label } of shuffled(readLines(join(folder, `decisions/${set}.train.jsonl`)), seededRandom(7))) {
    examples[label] = [...(examples[label] ?? []), input].slice(0, EXAMPLES);
  }
  const [none, some] = [await measured(rows), await measured(rows, examples)];
  const detail = `${rows.length} rows, accuracy ${told(none)} with none and ${told(some)} with examples`;
  report(`${set}, points gained`, 100 * (some.accuracy - none.accuracy), { atLeast }, detail);
}

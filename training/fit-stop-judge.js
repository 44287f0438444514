// Fits the stop judge from a folder that holds natural.jsonl, dev.jsonl and train.jsonl.
//   node training/fit-stop-judge.js FOLDER            writes the weights
//   node training/fit-stop-judge.js FOLDER --report   writes nothing, and counts on the stops that were set aside
// With --reader the report has a column for the embedded reader, and with --adapter FILE for the reader with that adapter.
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { loadSource } from "./load-source.js";

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    report: { type: "boolean" },
    reader: { type: "boolean" },
    adapter: { type: "string" },
    out: { type: "string", default: inRepository("src/models/stop-judge/stops.weights.json") },
  },
});
if (!positionals[0]) throw new Error("usage: node training/fit-stop-judge.js FOLDER [--report [--reader]]");

const { main } = await loadSource(new URL("stop-judge/main.js", import.meta.url));
await main({ data: positionals[0], cases: inRepository("training/cases"), ...values });

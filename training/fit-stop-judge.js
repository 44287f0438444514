// Fits the stop judge from a folder that holds natural.jsonl, dev.jsonl and train.jsonl.
//   node training/fit-stop-judge.js FOLDER            writes the weights
//   node training/fit-stop-judge.js FOLDER --report   writes nothing, and measures leaving one owner out at a time
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { loadSource } from "./load-source.js";

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    report: { type: "boolean" },
    out: { type: "string", default: inRepository("src/models/stop-judge/stops.weights.json") },
  },
});
if (!positionals[0]) throw new Error("usage: node training/fit-stop-judge.js FOLDER [--report]");

// An empty home, so that nobody's own threshold or switch changes the figures.
process.env.SAYSO_HOME = mkdtempSync(join(tmpdir(), "sayso-fit-"));
try {
  const { main } = await loadSource(new URL("stop-judge/main.js", import.meta.url));
  await main({ data: positionals[0], ...values });
} finally {
  rmSync(process.env.SAYSO_HOME, { recursive: true, force: true });
}

// Fits the stop judge from a folder that holds natural.jsonl, dev.jsonl and train.jsonl.
//   node scripts/fit-stop-judge.js FOLDER            writes the weights
//   node scripts/fit-stop-judge.js FOLDER --report   writes nothing, and measures leaving one owner out at a time
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    report: { type: "boolean" },
    out: { type: "string", default: inRepository("src/nudge/stop-judge/stops.weights.json") },
  },
});

// An empty home, so that nobody's own threshold or switch changes the figures.
process.env.SAYSO_HOME = mkdtempSync(join(tmpdir(), "sayso-fit-"));
// Node 20 cannot run TypeScript. The bundle lies in dist/, from where it finds the dependencies.
const outfile = inRepository(`dist/fit-stop-judge-${process.pid}.js`);
try {
  const entryPoints = [inRepository("scripts/stop-judge/main.js")];
  await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  const { main } = await import(pathToFileURL(outfile).href);
  await main({ data: positionals[0] ?? inRepository("../shared/data/stops"), ...values });
} finally {
  for (const path of [outfile, process.env.SAYSO_HOME]) rmSync(path, { recursive: true, force: true });
}

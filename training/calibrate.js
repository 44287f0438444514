// Fits an adapter's constants on held-out cases, through the engine, and prints them. `reader/export.py` runs it.
//   node training/calibrate.js ADAPTER CASES
import { readFileSync } from "node:fs";
import { loadSource } from "./load-source.js";

process.env.ORT_DISABLE_TELEMETRY = "1";
const [adapter, file] = process.argv.slice(2);
const { constantsFor } = await loadSource(new URL("reader/constants.js", import.meta.url));
const cases = readFileSync(file, "utf8").trim().split("\n");
console.log(
  JSON.stringify(
    await constantsFor(
      adapter,
      cases.map((line) => JSON.parse(line)),
    ),
  ),
);

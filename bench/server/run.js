// `sayso serve` under load, on loopback. Name parts to run only those.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { learned } from "./learned.js";
import { overhead } from "./overhead.js";
import { overload } from "./overload.js";
import { throughput, turns } from "./turns.js";

const home = mkdtempSync(join(tmpdir(), "sayso-bench-"));
const env = { ...process.env, SAYSO_HOME: home, SAYSO_MODELS: process.env.SAYSO_MODELS ?? join(home, "models") };
const named = process.argv.slice(2);
try {
  for (const part of [overhead, learned, overload, throughput, turns])
    if (named.length === 0 || named.includes(part.name)) await part(env);
} finally {
  rmSync(home, { recursive: true, force: true });
}

// Memory over many different texts on a learned file, in a program and its model process: memory.js [TEXTS]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decide } from "sayso";
import { megabytes, report } from "../harness.js";
import { learnedFile } from "./learned.js";

const TEXTS = Number(process.argv[2] ?? 200_000);
const SAMPLES = 20;

const home = mkdtempSync(join(tmpdir(), "sayso-bench-"));
process.once("exit", () => rmSync(home, { recursive: true, force: true }));
process.env.SAYSO_HOME = home;
process.env.SAYSO_MODELS ??= join(home, "models");
const { model, question } = learnedFile(process.env);

const memory = [];
let asked = 0;
async function askUntil(end) {
  // Each text is one new word, so that every cache turns over and the embedder has little to do.
  while (asked < end) await decide({ model, input: (asked++).toString(36), questions: { team: question } });
}
for (let sample = 1; sample <= SAMPLES; sample++) {
  await Promise.all(Array.from({ length: 256 }, () => askUntil((sample * TEXTS) / SAMPLES)));
  memory.push(await megabytes(process.pid));
  console.log(`${asked} texts: ${memory.at(-1)} MB`);
}
const growth = Math.max(...memory.slice(SAMPLES / 2)) / Math.max(...memory.slice(0, SAMPLES / 2));
report("peak memory, second half / first", growth, { atMost: 1.1 });

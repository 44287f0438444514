// One side of the benchmark, in a process of its own:  node contender.js sayso|peer JOB [ROWS]
// It prints the job's milliseconds and its peak memory, which for sayso is that of both its processes.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { SEVENTY_SEVEN, shortTexts, TWO } from "./texts.js";

const IN_FLIGHT = 256;

async function sayso() {
  const { choice, decide } = await import("../../dist/index.js");
  const ask = (input, labels) => {
    const question = choice("What is it about?", Object.fromEntries(labels.map((label) => [label, null])));
    return decide({ input, questions: { question }, model: "local" });
  };
  async function askAll(texts, labels) {
    const remaining = texts.values();
    const work = async () => {
      for (const text of remaining) await ask(text, labels);
    };
    await Promise.all(Array.from({ length: IN_FLIGHT }, work));
  }
  return { ask, askAll };
}

async function peer() {
  const { env, pipeline } = await import("@huggingface/transformers");
  Object.assign(env, {
    allowRemoteModels: false,
    localModelPath: fileURLToPath(new URL(".scratch/", import.meta.url)),
  });
  const classify = await pipeline("zero-shot-classification", "reader", { dtype: "fp32" });
  // The wording that sayso uses for a bare name, so that both read the same tokens.
  const ask = (texts, labels) => classify(texts, labels, { hypothesis_template: "This text is about {}." });
  return { ask, askAll: ask };
}

function peakMegabytes() {
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ").filter(Boolean);
  const peakOf = (pid) => Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1]) / 1000;
  return [process.pid, ...children].reduce((sum, pid) => sum + peakOf(pid), 0);
}

const [who, job, rows] = process.argv.slice(2);
const { ask, askAll } = await { sayso, peer }[who]();
await ask("The parcel came broken.", job === "many" ? SEVENTY_SEVEN : TWO);
const start = job === "first" ? 0 : performance.now();
if (job === "two") await askAll(shortTexts(Number(rows)), TWO);
if (job === "many") for (const text of shortTexts(Number(rows))) await ask(text, SEVENTY_SEVEN);
console.log(JSON.stringify({ ms: performance.now() - start, megabytes: peakMegabytes() }));

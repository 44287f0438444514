// One side of the benchmark, in a process of its own:  node contender.js sayso|peer FOLDER JOB ROWS
// It prints the milliseconds to its first answer and for the job, its accuracy, and its peak memory, which for sayso is
// that of both its processes.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { JOBS } from "./sets.js";

async function sayso(options) {
  const { choice, decide } = await import("../../dist/index.js");
  const question = choice("What is it about?", Object.fromEntries(options.map((option) => [option, null])));
  const ask = async (input) =>
    (await decide({ input, questions: { question }, model: "local" })).answers.question.choice;
  return (texts) => Promise.all(texts.map(ask));
}

async function peer(options) {
  const { env, pipeline } = await import("@huggingface/transformers");
  Object.assign(env, {
    allowRemoteModels: false,
    localModelPath: fileURLToPath(new URL(".scratch/", import.meta.url)),
  });
  const classify = await pipeline("zero-shot-classification", "reader", { dtype: "fp32" });
  return async (texts) =>
    [await classify(texts, options, { hypothesis_template: "This text is about {}." })]
      .flat()
      .map(({ labels }) => labels[0]);
}

function peakMegabytes() {
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ").filter(Boolean);
  const peakOf = (pid) => Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1]) / 1000;
  return [process.pid, ...children].reduce((sum, pid) => sum + peakOf(pid), 0);
}

const [who, folder, job, count] = process.argv.slice(2);
const { options, rows } = JOBS[job](folder, Number(count));
const ask = await { sayso, peer }[who](options);
await ask(["The parcel came broken."]);
const firstMs = performance.now();
const texts = rows.map(({ input }) => input);
// A long choice is asked one at a time, as an agent would.
const answers = [];
for (const some of job === "many" ? texts.map((text) => [text]) : [texts]) answers.push(...(await ask(some)));
const ms = (performance.now() - firstMs) / rows.length;
const right = rows.filter(({ label }, index) => label === answers[index]).length;
console.log(JSON.stringify({ firstMs, ms, right, megabytes: peakMegabytes() }));

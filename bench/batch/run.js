// node bench/batch/run.js [throughput] [workers] [oversized] [csv] [jsonl]
// Runs the built command against a fake endpoint on loopback. `workers` needs redis-server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { startFakeEndpoint } from "../../dist/testing.js";
import { startRedis } from "../../integration/redis/redis-server.js";
import { cli, report } from "../harness.js";

const folder = mkdtempSync(join(tmpdir(), "sayso-bench-"));
const env = { PATH: process.env.PATH, SAYSO_HOME: folder };
const questions = {
  urgent: { type: "predicate", instructions: "Is it urgent?" },
  team: { type: "choice", instructions: "Which team?", options: { refund: null, technical: null, other: null } },
  mood: { type: "score", instructions: "How upset is the writer?", levels: ["calm", "annoyed", "furious"] },
};
writeFileSync(join(folder, "triage.json"), JSON.stringify(questions));

const ticket = (n) => `Ticket ${n}: since the last update, the export stops half way and I cannot get my invoices.`;

async function tickets(format, count, body = ticket) {
  function* chunks() {
    let chunk = format === "csv" ? "id,body\n" : "";
    for (let id = 0; id < count; id++) {
      chunk += format === "csv" ? `${id},"${body(id)}"\n` : `${JSON.stringify({ id, body: body(id) })}\n`;
      if (chunk.length < 65_536) continue;
      yield chunk;
      chunk = "";
    }
    yield chunk;
  }
  await pipeline(chunks, createWriteStream(join(folder, `in.${format}`)));
}

/** Gives every request the fake endpoint's first reply, so that the server takes little of the machine. */
async function withEndpoint(latencyMs, work) {
  const fake = await startFakeEndpoint({ script: { urgent: 0.9, team: "technical", mood: [0.1, 0.7, 0.2] } });
  let reply;
  const server = createServer(async (request, response) => {
    const read = reply ? once(request.resume(), "end") : text(request);
    reply ??= read.then((body) => fetch(fake.endpoints.decisions, { method: "POST", body })).then((it) => it.text());
    const [body] = await Promise.all([reply, read]);
    const send = () => response.setHeader("content-type", "application/json").end(body);
    if (latencyMs > 0) setTimeout(send, latencyMs);
    else send();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const endpoint = `http://127.0.0.1:${server.address().port}/v1/decisions`;
  writeFileSync(join(folder, "config.jsonc"), JSON.stringify({ decisions: { endpoint, model: "fake" } }));
  try {
    await work();
  } finally {
    server.close().closeAllConnections();
    await fake.close();
  }
}

/** Runs a batch, timed from the start of its process to its end. */
async function batch(format, answered, flags = []) {
  const usage = new URL("usage.js", import.meta.url).href;
  const files = [`in.${format}`, "--questions", "triage.json", "--column", "body", "--out", `out.${format}`];
  const args = ["--import", usage, cli, "batch", ...files, "--overwrite", "--json", ...flags];
  const start = performance.now();
  const child = spawn(process.execPath, args, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe", "pipe"] });
  const [stdout, stderr, used] = await Promise.all(child.stdio.slice(1).map((stream) => text(stream)));
  const seconds = (performance.now() - start) / 1000;
  const summary = JSON.parse(stdout || "{}");
  if (summary.answered !== answered || summary.asked !== answered) throw new Error(`the batch failed:\n${stderr}`);
  rmSync(join(folder, `out.${format}.progress`), { recursive: true, force: true });
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(used);
  return { seconds, mebibytes: maxRSS / 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
}

async function scale(format) {
  const runs = [];
  for (const rows of [100_000, 1_000_000]) {
    await tickets(format, rows);
    runs.push(await batch(format, rows, ["--concurrency", "64"]));
  }
  const compare = (what, measure, unit, atMost) => {
    const [small, large] = runs.map((run) => run[measure]);
    const detail = `${large.toFixed(0)} ${unit} against ${small.toFixed(0)} ${unit}`;
    report(`${format}, 1,000,000 rows against 100,000: ${what}`, large / small, { atMost }, detail);
  };
  compare("peak memory", "mebibytes", "MiB", 1.5);
  compare("time", "seconds", "s", 11);
  compare("CPU time", "cpuSeconds", "s", 11);
}

async function throughput() {
  const rows = 9600;
  await tickets("csv", rows);
  const rate = rows / (await batch("csv", rows, ["--concurrency", "64"])).seconds;
  report("throughput, as a share of concurrency / latency", rate / 640, { atLeast: 0.9 }, `${rate.toFixed(0)} rows/s`);
}

async function workers() {
  const rows = 6400;
  await tickets("csv", rows);
  const redis = await startRedis(folder);
  const running = [];
  async function rateWith(count) {
    while (running.length < count) {
      running.push(spawn(process.execPath, [cli, "worker", "--redis", redis.url, "--concurrency", "16"], { env }));
      await once(running.at(-1).stderr, "data");
    }
    return rows / (await batch("csv", rows, ["--redis", redis.url])).seconds;
  }
  try {
    const [one, four] = [await rateWith(1), await rateWith(4)];
    report(
      "four workers against one",
      four / one,
      { atLeast: 3.5 },
      `${four.toFixed(0)} against ${one.toFixed(0)} rows/s`,
    );
  } finally {
    for (const worker of running) worker.kill("SIGKILL");
    await redis.kill();
  }
}

async function oversized() {
  await tickets("csv", 100);
  const without = await batch("csv", 100);
  await tickets("csv", 101, (n) => (n === 50 ? ticket(n).repeat(230_000) : ticket(n)));
  const { seconds } = await batch("csv", 100);
  console.log(
    `100 rows and one of 20 MiB, which fails: ${seconds.toFixed(2)} s against ${without.seconds.toFixed(2)} s`,
  );
}

const PARTS = {
  throughput: () => withEndpoint(100, throughput),
  workers: () => withEndpoint(100, workers),
  oversized: () => withEndpoint(0, oversized),
  csv: () => withEndpoint(0, () => scale("csv")),
  jsonl: () => withEndpoint(0, () => scale("jsonl")),
};

try {
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[part]();
} finally {
  rmSync(folder, { recursive: true });
}

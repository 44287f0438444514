// The agent tools over stdio: how fast a background submit answers, and whether memory stays flat.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startFakeEndpoint } from "sayso/testing";
import { cli, median, node, report, timed } from "../harness.js";

const TEXT = "The greenhouse pump has been silent since dawn, and the seedlings are drooping. ".repeat(6);
const questions = [{ type: "predicate", instructions: "Is it urgent?" }];
const home = mkdtempSync(join(tmpdir(), "sayso-bench-"));
const env = { ...process.env, SAYSO_HOME: home, SAYSO_MODELS: process.env.SAYSO_MODELS ?? join(home, "models") };

async function connect() {
  const transport = new StdioClientTransport({ command: process.execPath, args: [cli, "mcp"], env });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  await client.listTools();
  async function call(name, args) {
    const result = await client.callTool({ name, arguments: args }, { timeout: 600_000 });
    if (result.isError) throw new Error(result.content[0].text);
    return result.structuredContent;
  }
  return {
    client,
    pid: transport.pid,
    submit: (args) => call("decisions_submit", { input: TEXT, questions, ...args }),
    status: ({ job_id }, wait_seconds) => call("decisions_status", { job_id, wait_seconds }),
  };
}

async function latency() {
  const { client, submit, status } = await connect();
  await submit({ background: false });
  const times = { ping: [], submit: [] };
  let count = 0;
  for (let round = 0; round < 3; round++) {
    let last = await submit({ input: `${count++} ${TEXT}` });
    // As many as the queue holds, so that none is refused.
    for (let index = 0; index < 60; index++) {
      times.ping.push(await timed(() => client.ping()));
      times.submit.push(await timed(async () => (last = await submit({ input: `${count++} ${TEXT}` }))));
    }
    if ((await status(last, 0)).status !== "running") throw new Error("the model was not kept busy");
    await status(last, 50);
  }
  await client.close();
  const [ping, submitted] = [median(times.ping), median(times.submit)];
  const detail = `${submitted.toFixed(2)} ms against ${ping.toFixed(2)} ms`;
  report("background submit / ping, embedded model busy", submitted / ping, { atMost: 2 }, detail);
}

async function memory() {
  const fake = await startFakeEndpoint({ record: false });
  node([cli, "config", "set", "decisions.model", "fake"], { env });
  node([cli, "config", "set", "decisions.endpoint", fake.endpoints.decisions], { env });
  const { client, pid, submit } = await connect();
  const megabytes = [];
  for (let thousand = 0; thousand < 10; thousand++) {
    for (let count = 0; count < 1000; count += 4) {
      const input = `${thousand} ${count} ${TEXT.repeat(16)}`;
      await Promise.all(Array.from({ length: 4 }, () => submit({ input, background: false })));
    }
    megabytes.push(Math.round(execFileSync("ps", ["-o", "rss=", "-p", pid]) / 1024));
  }
  await Promise.all([client.close(), fake.close()]);
  const growth = Math.max(...megabytes.slice(5)) / Math.max(...megabytes.slice(0, 5));
  report(
    "peak memory, second 5,000 submissions / first",
    growth,
    { atMost: 1.1 },
    `MB each 1,000: ${megabytes.join(" ")}`,
  );
}

const named = process.argv.slice(2);
try {
  for (const part of [latency, memory]) if (named.length === 0 || named.includes(part.name)) await part();
} finally {
  rmSync(home, { recursive: true, force: true });
}

// node bench/label/large-file.js
// Times `sayso label` from its start to its first row on 1,000, 100,000 and 1,000,000 rows. On 100,000 it then labels
// five rows a second while the model is refitted, and times each request of the page. No key press waits for those.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { cli, median, report, root, timed } from "../harness.js";
import { scratch } from "../learn/sets.js";

const questions = join(root, "examples/learn/questions.json");
const [, ...lines] = readFileSync(join(root, "examples/learn/tickets.csv"), "utf8").trim().split("\n");
const tickets = lines.map((line) => /^"?(.*?)"?,(\w+)$/.exec(line).slice(1));
const LABELS = 100;

async function started(rows) {
  const file = join(scratch, `${rows}.csv`);
  const texts = Array.from({ length: rows }, (_, at) => `"${tickets[at % tickets.length][0]} Ticket ${at}"`);
  writeFileSync(file, `text\n${texts.join("\n")}`);
  const start = performance.now();
  const child = spawn(process.execPath, [cli, "label", file, "--questions", questions, "--json"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const { url, token } = JSON.parse((await once(createInterface(child.stdout), "line"))[0]);
  const call = async (path, method, body) =>
    (await fetch(`${url}/api/${path}`, { method, body, headers: { authorization: `Bearer ${token}` } })).json();
  await call("review?visit=1");
  return { child, call, first: performance.now() - start, read: (await call("file")).rows };
}

async function labelSome(call) {
  const [saves, fetches] = [[], []];
  for (const items = []; saves.length < LABELS; await sleep(200)) {
    if (items.length === 0) fetches.push(await timed(async () => items.push(...(await call("review?visit=1")))));
    const { id, name, text, random } = items.shift();
    const label = { value: tickets[Number(/\d+$/.exec(text)) % tickets.length][1], random };
    saves.push(await timed(() => call("label", "PUT", JSON.stringify({ id, name, over: null, label }))));
  }
  for (const [what, times] of Object.entries({ "saving a label": saves, "fetching rows": fetches }))
    console.log(`${what}: median ${median(times).toFixed(0)} ms, slowest ${Math.max(...times).toFixed(0)} ms`);
}

const firsts = [];
for (const rows of [1000, 100_000, 1_000_000]) {
  const { child, call, first, read } = await started(rows);
  firsts.push(first);
  while (!(await call("file")).isRead) await sleep(250);
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1];
  console.log(
    `${rows} rows: the first in ${first.toFixed(0)} ms, with ${read} read; ${Math.round(peak / 1024)} MB at most`,
  );
  if (rows === 100_000) await labelSome(call);
  child.kill("SIGKILL");
}
report("time to the first row, 100,000 rows to 1,000", firsts[1] / firsts[0], { atMost: 1.5 });

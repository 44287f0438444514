// sayso beside the vendors' clients and the AI SDK, against one loopback fake: time a call, and time to the first answer.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median, node, race, report } from "../harness.js";
import { CLIENTS } from "./clients.js";

const [WARM_UP, CALLS, STARTS] = [500, 2000, 11];
const names = Object.keys(CLIENTS);

function compare(what, times) {
  for (const name of names) console.log(`  ${name}: ${times[name].toFixed(times[name] < 10 ? 3 : 0)} ms`);
  const [best] = names.filter((name) => !name.startsWith("sayso")).sort((a, b) => times[a] - times[b]);
  for (const name of names.filter((name) => name.startsWith("sayso"))) {
    report(`${what}, ${name} / ${best}`, times[name] / times[best], { atMost: 1.15 });
  }
}

async function timeCalls(url) {
  const calls = {};
  for (const name of names) {
    calls[name] = await CLIENTS[name](url);
    assert.equal(await calls[name](), 0.94);
  }
  await race(calls, WARM_UP);
  return race(calls, CALLS);
}

function timeStarts(url) {
  const times = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < STARTS; round++) {
    for (const name of names) {
      const { answer, ms } = JSON.parse(node(["bench/hosted/first-answer.js", name, url]));
      assert.equal(answer, 0.94);
      times[name].push(ms);
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(times[name])]));
}

const fake = fork(new URL("fake.js", import.meta.url));
const home = mkdtempSync(join(tmpdir(), "sayso-bench-"));
try {
  const [url] = await once(fake, "message");
  const decisions = {
    endpoint: `${url}/v1/systemone`,
    wire: "systemone",
    model: "jev-latest",
    api_key_env: "BENCH_KEY",
  };
  writeFileSync(join(home, "config.jsonc"), JSON.stringify({ decisions }));
  Object.assign(process.env, { SAYSO_HOME: home, SAYSO_MODEL: "", BENCH_KEY: "a-key-for-the-benchmark" });
  compare("time a call", await timeCalls(url));
  compare("start to first answer", timeStarts(url));
} finally {
  fake.disconnect();
  rmSync(home, { recursive: true });
}

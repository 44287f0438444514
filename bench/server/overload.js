import { setTimeout as sleep } from "node:timers/promises";
import { median, megabytes, report, timed } from "../harness.js";
import { learnedServer, requestFor } from "./learned.js";
import { openLoop } from "./load.js";

const SECONDS = 16;

async function watch({ url, pid }) {
  const seen = { memory: [], health: [] };
  for (const end = performance.now() + SECONDS * 1000; performance.now() < end; await sleep(1000)) {
    const probe = async () => {
      if ((await (await fetch(`${url}/healthz`)).json()).status !== "ok") throw new Error("/healthz failed");
    };
    seen.health.push(await timed(probe));
    seen.memory.push(await megabytes(pid));
  }
  return seen;
}

/** Ten times the load that a learned file can carry. */
export async function overload(env) {
  const server = await learnedServer(env);
  const capacity = await server.rate();
  await fetch(`${server.url}/healthz`);
  const requests = Array.from({ length: 5000 }, (_, number) => requestFor(number));
  let sent = 0;
  const [times, { memory, health }] = await Promise.all([
    openLoop(server.port, { rate: 10 * capacity, seconds: SECONDS }, () => requests[sent++ % requests.length]),
    watch(server),
  ]);
  server.stop();
  console.log(`capacity ${Math.round(capacity)} a second; sent ${(sent / SECONDS / capacity).toFixed(1)} times that`);
  for (const [status, each] of Object.entries(times)) {
    console.log(`  ${status}: ${Math.round(each.length / SECONDS)} a second, median ${median(each).toFixed(1)} ms`);
  }
  console.log(`  /healthz: median ${median(health).toFixed(1)} ms, slowest ${Math.max(...health).toFixed(0)} ms`);
  const half = Math.floor(memory.length / 2);
  const growth = Math.max(...memory.slice(half)) / Math.max(...memory.slice(0, half));
  report("peak memory under overload, second half / first", growth, { atMost: 1.1 }, `MB: ${memory.join(" ")}`);
}

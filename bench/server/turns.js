// Fair turns: what a short request waits beside a flood of long ones, and what the turns cost a caller that is alone.
import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { cli, median, race, report, timed } from "../harness.js";
import { learnedFile, requestFor } from "./learned.js";
import { closedLoop, post } from "./load.js";
import { start } from "./servers.js";

const FLOOD = 8;
const questions = [{ type: "predicate", instructions: "Is it urgent?" }];
const asking = (input) => post("/v1/decisions", { input, questions });
const SHORT = asking("Site is down");
/** Eight tokens a sentence. */
const LONG = asking("Nothing much happened on that day either. ".repeat(500));

function send({ port }, count, connections, requestOf) {
  let sent = 0;
  return closedLoop(port, connections, () => (sent < count ? requestOf(sent++) : undefined));
}

async function serverOf(program, model, env) {
  const server = await start([program, "serve", "--port", "0", "--json", "--model", model], env);
  await send(server, 16, 16, requestFor);
  return server;
}

/** `SHORTS` says how many short requests are timed. */
export async function turns(env) {
  const server = await serverOf(cli, "local", env);
  const [short, long] = [SHORT, LONG].map((request) => () => send(server, 1, 1, () => request));
  const alone = await race({ short, long }, 2);
  // The server is stopped under the flood, which therefore never ends.
  void send(server, Infinity, FLOOD, () => LONG);
  const waits = [];
  while (waits.length < Number(env.SHORTS ?? 60)) {
    await sleep(randomInt(300));
    waits.push(await timed(short));
  }
  server.stop();
  const slow = waits.toSorted((a, b) => a - b)[Math.ceil(0.95 * waits.length) - 1];
  const [p95, p50, shortMs, longMs] = [slow, median(waits), alone.short, alone.long].map(Math.round);
  report(
    `a short request's 95th percentile beside ${FLOOD} of 4,000 tokens / one of those alone`,
    slow / alone.long,
    { atMost: 0.33 },
    `${p95} against ${longMs} ms; its median is ${p50} ms, and ${shortMs} ms alone`,
  );
}

/** Against the build whose `dist/cli.js` is named in `BASELINE`. */
export async function throughput(env) {
  if (!env.BASELINE) return console.log("throughput: set BASELINE to the dist/cli.js of a build to compare with");
  const loads = [
    ["one request of 4,000 tokens", "local", (server) => send(server, 1, 1, () => LONG)],
    ["short requests on 64 connections", "local", (server) => send(server, 96, 64, requestFor)],
    ["the same on a learned file", learnedFile(env).model, (server) => send(server, 512, 64, requestFor)],
  ];
  for (const [what, model, load] of loads) {
    const [ours, theirs] = [await serverOf(cli, model, env), await serverOf(env.BASELINE, model, env)];
    const ms = await race({ ours: () => load(ours), theirs: () => load(theirs) }, Number(env.ROUNDS ?? 3));
    for (const { stop } of [ours, theirs]) stop();
    report(`throughput alone / the baseline's, ${what}`, ms.theirs / ms.ours, { atLeast: 0.95 });
  }
}

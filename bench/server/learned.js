import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cli, median, node, report, timed } from "../harness.js";
import { closedLoop, post } from "./load.js";
import { start } from "./servers.js";

const ROWS = 640;
const THINGS = ["kettle", "desk lamp", "rain jacket", "router", "office chair", "bicycle pump", "monitor"];
const WISHES = {
  refund: (thing) => `I was charged twice for the ${thing} and would like my money back.`,
  repair: (thing) => `The ${thing} stopped working after a week, can someone fix it?`,
  delivery: (thing) => `Where is my ${thing}? The tracking page has not changed since Monday.`,
};
const teams = Object.keys(WISHES);
const instructions = "Which team should handle it?";

/** Made-up tickets, no two alike. Only their length matters here. */
const ticket = (number) => ({
  input: `Order ${number}: ${WISHES[teams[number % 3]](THINGS[number % 7])}`,
  label: teams[number % 3],
});

export const requestFor = (number) =>
  post("/v1/decisions", {
    input: ticket(number).input,
    questions: [{ type: "choice", instructions, choices: teams.map((value) => ({ value })) }],
  });

/** Learns a file. Gives its path, its question, and the arguments of a `sayso batch` on it. */
export function learnedFile(env) {
  const file = (name, text) => {
    if (text) writeFileSync(join(env.SAYSO_HOME, name), text);
    return join(env.SAYSO_HOME, name);
  };
  const rows = (count) => Array.from({ length: count }, (_, number) => JSON.stringify(ticket(number))).join("\n");
  const options = Object.fromEntries(teams.map((team) => [team, null]));
  const question = { type: "choice", instructions, options };
  const questions = file("questions.json", JSON.stringify(question));
  const model = file("teams.sayso.json");
  node([cli, "learn", file("train.jsonl", rows(60)), "--questions", questions, "--no-reader", "--out", model], {
    env,
  });
  const batch = [cli, "batch", file("rows.jsonl", rows(ROWS)), "--questions", questions, "--model", model];
  return { model, question, batch: [...batch, "--out", file("out.jsonl"), "--overwrite"] };
}

/** Starts `sayso serve` on a learned file. `rate()` sends it every ticket, on 64 connections. */
export async function learnedServer(env) {
  const { model, batch } = learnedFile(env);
  const server = await start([cli, "serve", "--port", "0", "--json", "--model", model], env);
  function rate(count = ROWS) {
    let number = 0;
    return closedLoop(server.port, 64, () => (number < count ? requestFor(number++) : undefined));
  }
  await rate(128);
  return { ...server, rate, batch };
}

/** The server against `sayso batch`, on the same learned file and rows. */
export async function learned(env) {
  const { rate, batch, stop } = await learnedServer(env);
  const rates = { serve: [], batch: [] };
  for (let round = 0; round < 3; round++) {
    // The server has loaded its model, so batch's start is left out too.
    const starting = await timed(() => node([...batch, "--limit", "1"], { env }));
    rates.batch.push((ROWS - 1) / (((await timed(() => node(batch, { env }))) - starting) / 1000));
    rates.serve.push(await rate());
  }
  stop();
  const [ours, theirs] = [rates.serve, rates.batch].map((each) => Math.round(median(each)));
  report(
    "64 connections on a learned file / sayso batch",
    ours / theirs,
    { atLeast: 0.8 },
    `${ours} against ${theirs} a second`,
  );
}

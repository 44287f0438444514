import { join } from "node:path";
import { build } from "esbuild";
import { median, report, root } from "../harness.js";
import { closedLoop, post } from "./load.js";
import { start } from "./servers.js";

const text = "The greenhouse pump has been silent since dawn, and the seedlings are drooping. ".repeat(7).slice(0, 512);
const [urgent, crew, harm] = ["Does this need attention today?", "Which crew should go?", "How much harm so far?"];
const crews = { irrigation: "Pumps, pipes and valves", electrical: "Power and wiring", other: null };
const levels = ["None", "Recoverable", "Crop lost"];

const BODIES = {
  systemone: {
    model: "jev-latest",
    state: text,
    questions: {
      urgent: { type: "noul", instructions: urgent },
      crew: { type: "choice", instructions: crew, criteria: crews },
      harm: { type: "score", instructions: harm, criteria: levels },
    },
  },
  decisions: {
    model: "gpt-6-luna",
    input: text,
    questions: [
      { type: "predicate", name: "urgent", instructions: urgent },
      {
        type: "choice",
        name: "crew",
        instructions: crew,
        choices: Object.entries(crews).map(([value, description]) => ({
          value,
          description: description ?? undefined,
        })),
      },
      { type: "score", name: "harm", instructions: harm, levels: levels.map((label) => ({ label })) },
    ],
  },
};

function rateOf({ port }, request, ms) {
  const end = performance.now() + ms;
  return closedLoop(port, 64, () => (performance.now() < end ? request : undefined));
}

/** What the server itself costs: a scripted model against a bare Hono echo of the same request. */
export async function overhead(env) {
  const outfile = join(root, ".scratch/scripted-server.js");
  const entryPoints = [join(root, "bench/server/scripted.js")];
  await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  const servers = await Promise.all([start([outfile], env), start([join(root, "bench/server/echo.js")], env)]);
  for (const [wire, body] of Object.entries(BODIES)) {
    const request = post(`/v1/${wire}`, body);
    const rates = [[], []];
    for (const server of servers) await rateOf(server, request, 5000);
    for (let round = 0; round < 9; round++) {
      for (const [index, server] of servers.entries()) rates[index].push(await rateOf(server, request, 330));
    }
    const [ours, echo] = rates.map((each) => Math.round(median(each)));
    report(
      `/v1/${wire} on a scripted model / Hono echo`,
      ours / echo,
      { atLeast: 0.7 },
      `${ours} against ${echo} a second`,
    );
  }
  for (const server of servers) server.stop();
}

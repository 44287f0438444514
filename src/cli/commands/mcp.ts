import type { Command } from "commander";
import { resolveModel } from "../../resolve/resolve-model.js";
import { serveOverStdio } from "../../server/mcp/stdio.js";
import { type DecisionTools, decisionTools } from "../../tools/tools.js";
import { exitSoon } from "../exit-soon.js";
import { type CostFlags, withMinConfidence } from "../flags/cost.js";
import { type ModelFlags, withModelFlags } from "../flags/values.js";
import { warn } from "../render/output.js";
import { stopSignal } from "../stop-signal.js";

async function run({ model, fallback, minConfidence, truncate, verbatim }: ModelFlags & CostFlags): Promise<void> {
  if (process.stdin.isTTY)
    warn("waiting for an MCP client on stdin\nTo add these tools to an agent: sayso install HOST");
  const tools = decisionTools({
    model: () => resolveModel({ model, fallback, minConfidence, requireKey: true }),
    truncate,
    verbatim,
  });
  const inFlight = new Set<Promise<unknown>>();
  const call: DecisionTools["call"] = (...args) => {
    const result = tools.call(...args).finally(() => inFlight.delete(result));
    inFlight.add(result);
    return result;
  };
  await Promise.race([serveOverStdio({ ...tools, call }, warn), stopSignal().then(() => Promise.all(inFlight))]);
  tools.close();
  exitSoon();
}

export function define(command: Command): void {
  withMinConfidence(withModelFlags(command)).option("--json", "changes nothing: MCP is JSON already").action(run);
}

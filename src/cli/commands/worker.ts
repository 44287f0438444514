import type { Command } from "commander";
import { worker } from "../../api/batch.js";
import { counted } from "../../text/wording.js";
import { budgetOf } from "../flags/cost.js";
import { type PaceFlags, withPaceFlags } from "../flags/pace.js";
import { interruption } from "../interrupt.js";
import { print, printJson, warn } from "../render/output.js";

interface Flags extends PaceFlags {
  redis: string;
  json?: boolean;
}

async function run({ json, ...flags }: Flags): Promise<void> {
  const summary = await worker({ ...flags, budget: budgetOf(flags), signal: interruption(), onNote: warn });
  if (json) printJson(summary);
  else print(`${counted(summary.answered, "text")} answered, ${summary.failed} failed.`);
}

export function define(command: Command): void {
  withPaceFlags(command.requiredOption("--redis <url>", "the Redis that `sayso batch --redis` uses"))
    .option("--json", "print the closing summary as JSON")
    .action(run);
}

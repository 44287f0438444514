import type { Command } from "commander";
import { install } from "../../hosts/install/install.js";
import { type InstallFlags, reportText, withHostFlags } from "../render/install-report.js";
import { print, printJson } from "../render/output.js";

async function run(host: string, flags: InstallFlags): Promise<void> {
  const report = await install(host, { project: flags.project ? process.cwd() : undefined });
  const heading = report.files.every(({ change }) => change === "unchanged")
    ? `${report.title} already has the nudge and the tools.`
    : `${report.title} has the nudge and the tools, from its next start.`;
  if (flags.json) printJson(report);
  else print(reportText(heading, report, report.judge.sentence));
}

export function define(command: Command): void {
  withHostFlags(command).action(run);
}

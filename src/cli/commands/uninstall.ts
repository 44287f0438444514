import type { Command } from "commander";
import { uninstall } from "../../hosts/install/install.js";
import { type InstallFlags, reportText, withHostFlags } from "../render/install-report.js";
import { print, printJson } from "../render/output.js";

function run(host: string, flags: InstallFlags): void {
  const report = uninstall(host, { project: flags.project ? process.cwd() : undefined });
  const files = report.files.filter(({ change }) => change !== "unchanged");
  const heading =
    files.length > 0 ? `Took sayso out of ${report.title}.` : `Found nothing to take out of ${report.title}.`;
  if (flags.json) printJson(report);
  else print(reportText(heading, { ...report, files }));
}

export function define(command: Command): void {
  withHostFlags(command).description("take the nudge and the tools out of a coding agent").action(run);
}

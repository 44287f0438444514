// `sayso install` and `sayso uninstall`.
import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { type InstallReport, install, uninstall } from "../../hosts/install/install.js";
import { HOST_NAMES } from "../../hosts/install/registrations.js";
import { columns, print, printJson } from "../render/output.js";

interface Flags {
  project?: boolean;
  json?: boolean;
}

function reportText(heading: string, { files, notes }: InstallReport, ...more: string[]): string {
  const table = columns(files.map(({ change, file, provides }) => ["", change, file, provides.join(" and ")]));
  const advice = notes.map((note) => `- ${note}`).join("\n");
  return [[heading, table].filter(Boolean).join("\n"), ...more, advice].filter(Boolean).join("\n\n");
}

async function offerPull(): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl-C and Ctrl-D reject, and are a no.
  const answer = await terminal.question("\nDownload the embedded model now (585 MB)? [y/N] ").catch(() => "");
  terminal.close();
  if (!/^y(?:es)?$/i.test(answer.trim())) return;
  const { folder } = await (await import("../../models/local/pull/refresh.js")).refresh({});
  print(`The embedded model is ready in ${folder}`);
}

async function runInstall(host: string, flags: Flags): Promise<void> {
  const report = await install(host, { project: flags.project ? process.cwd() : undefined });
  const heading = report.files.every(({ change }) => change === "unchanged")
    ? `${report.title} already has the nudge and the tools.`
    : `${report.title} has the nudge and the tools, from its next start.`;
  if (flags.json) return printJson(report);
  print(reportText(heading, report, report.judge.sentence));
  if (report.needsPull && process.stdin.isTTY && process.stdout.isTTY) await offerPull();
}

function runUninstall(host: string, flags: Flags): void {
  const report = uninstall(host, { project: flags.project ? process.cwd() : undefined });
  const files = report.files.filter(({ change }) => change !== "unchanged");
  const heading =
    files.length > 0 ? `Took sayso out of ${report.title}.` : `Found nothing to take out of ${report.title}.`;
  if (flags.json) printJson(report);
  else print(reportText(heading, { ...report, files }));
}

export function define(command: Command): void {
  command
    .argument("<host>", HOST_NAMES.join(", "))
    .option("--project", "in this folder's files, not your own")
    .option("--json", "print the result as JSON");
  if (command.name() === "install") command.action(runInstall);
  else command.description("take the nudge and the tools out of a coding agent").action(runUninstall);
}

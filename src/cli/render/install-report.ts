import type { Command } from "commander";
import type { InstallReport } from "../../hosts/install/install.js";
import { HOST_NAMES } from "../../hosts/install/registrations.js";
import { columns } from "./output.js";

export interface InstallFlags {
  project?: boolean;
  json?: boolean;
}

/** Adds what `install` and `uninstall` both take. */
export function withHostFlags(command: Command): Command {
  return command
    .argument("<host>", HOST_NAMES.join(", "))
    .option("--project", "in this folder's files, not your own")
    .option("--json", "print the result as JSON");
}

export function reportText(heading: string, { files, notes }: InstallReport, ...more: string[]): string {
  const table = columns(files.map(({ change, file, provides }) => ["", change, file, provides.join(" and ")]));
  const advice = notes.map((note) => `- ${note}`).join("\n");
  return [[heading, table].filter(Boolean).join("\n"), ...more, advice].filter(Boolean).join("\n\n");
}

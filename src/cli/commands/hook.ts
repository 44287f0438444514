import type { Command } from "commander";

/** Only the help is here: `sayso hook` itself starts in `start/hook.ts`. */
export function define(command: Command): void {
  command
    .description(
      "Judge one stop of Claude Code, Codex, Gemini CLI or Copilot CLI. Reads the host's JSON on stdin, prints the " +
        "host's answer or nothing, and always exits 0. `sayso install HOST` registers it.",
    )
    .option("--json", "changes nothing: the answer is always JSON");
}

import { writeSync } from "node:fs";
import type { Command } from "commander";
import { messageOf } from "../../core/errors.js";
import { answerHook } from "../../hosts/hook/answer-hook.js";

/** Far more than a prompt and a reply take. */
const MOST_MIB = 16;

async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MOST_MIB * 2 ** 20) throw new Error(`stdin holds over ${MOST_MIB} MiB\n  Send it one stop's JSON.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Hosts take some exit codes for "go on, and here is why", so even a crash ends in 0. */
function leave(error?: unknown): never {
  try {
    if (error !== undefined) writeSync(2, `sayso: the hook failed, so the agent stops: ${messageOf(error)}\n`);
  } finally {
    process.exit(0);
  }
}

export async function main(): Promise<void> {
  process.on("uncaughtException", leave);
  try {
    writeSync(1, await answerHook(await readStdin()));
    leave();
  } catch (error) {
    leave(error);
  }
}

/** Only the help, since `main` runs without the flag parser. */
export function define(command: Command): void {
  command
    .description(
      "Judge one stop of Claude Code, Codex, Gemini CLI or Copilot CLI. Reads the host's JSON on stdin, prints the " +
        "host's answer or nothing, and always exits 0. `sayso install HOST` registers it.",
    )
    .option("--json", "changes nothing: the answer is always JSON");
}

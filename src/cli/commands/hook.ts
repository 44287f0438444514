import { subscribe } from "node:diagnostics_channel";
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

/**
 * `fetch` parses HTTP in WebAssembly, which V8 would go on to optimise, and even `process.exit` waits for that. Any
 * flag makes Node's own modules slower to load, so this one is set only once `fetch` is at work.
 */
async function skipWasmOptimising(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--liftoff-only");
}

export async function main(): Promise<void> {
  process.on("uncaughtException", leave);
  subscribe("undici:request:create", skipWasmOptimising);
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
      "Judge one stop of a coding agent. Reads the host's JSON on stdin, prints the " +
        "host's answer or nothing, and always exits 0. `sayso install HOST` registers it.",
    )
    .option("--json", "changes nothing: the answer is always JSON");
}

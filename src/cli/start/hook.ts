import { readFileSync, writeSync } from "node:fs";
import { answerHook } from "../../hosts/hook/answer-hook.js";

/** Hosts take some exit codes for "go on, and here is why", so even a crash ends in 0. */
function leave(error?: unknown): never {
  try {
    if (error !== undefined) writeSync(2, `sayso: the hook failed, so the agent stops: ${error}\n`);
  } finally {
    process.exit(0);
  }
}

async function readStdin(): Promise<string> {
  try {
    return readFileSync(0, "utf8");
  } catch {
    // A pipe that does not block can only be read as a stream, which takes longer to load.
    return (await import("node:stream/consumers")).text(process.stdin);
  }
}

export async function main(onJudged?: () => void): Promise<void> {
  process.on("uncaughtException", leave);
  try {
    writeSync(1, await answerHook(await readStdin(), onJudged));
    leave();
  } catch (error) {
    leave(error);
  }
}

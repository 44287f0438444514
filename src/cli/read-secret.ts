import { createInterface } from "node:readline/promises";
import { text } from "node:stream/consumers";

/** A secret from stdin, which keeps it out of the shell's history. A terminal does not show what is typed. */
export async function readSecret(prompt: string): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  const silent = createInterface({ input: process.stdin, terminal: true });
  silent.on("SIGINT", () => process.exit(130));
  process.stderr.write(prompt);
  try {
    return await silent.question("");
  } finally {
    silent.close();
    process.stderr.write("\n");
  }
}

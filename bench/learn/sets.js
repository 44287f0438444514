// The labelled sets are not in the repository. Each is NAME.train.jsonl, NAME.jsonl and NAME.question.json in one folder.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export function openSet(folder, name) {
  if (!folder) throw new Error("Give the folder that holds the labelled sets.");
  const read = (ending) => readFileSync(join(folder, name + ending), "utf8");
  const rows = (ending) =>
    read(ending)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .map(({ input, label }) => ({ input, label }));
  return {
    questions: { answer: JSON.parse(read(".question.json")) },
    training: rows(".train.jsonl"),
    evaluation: rows(".jsonl"),
  };
}

const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
export const modelsFolder = JSON.parse(spawnSync(process.execPath, [cli, "doctor", "--json"]).stdout).local.folder;

/** Removed at exit. It is `SAYSO_HOME` too, so that the user's settings play no part. */
export const scratch = mkdtempSync(join(tmpdir(), "sayso-bench-"));
Object.assign(process.env, { SAYSO_MODELS: modelsFolder, SAYSO_HOME: scratch });
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Maps the rows with `most` calls in flight. */
export async function inFlight(rows, most, work) {
  const results = [];
  let next = 0;
  const worker = async () => {
    for (let index = next++; index < rows.length; index = next++) results[index] = await work(rows[index]);
  };
  await Promise.all(Array.from({ length: most }, worker));
  return results;
}

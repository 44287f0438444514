import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { startFakeEndpoint } from "../../dist/testing.js";
import { root, run, scratchFolder } from "../../test/run.js";

/** sayso as npm installs it on a platform for which libsql has no binary. */
function installWithoutBinary() {
  const folder = scratchFolder();
  mkdirSync(join(folder, "node_modules"));
  for (const name of ["dist", "package.json", "node_modules/libsql"])
    cpSync(join(root, name), join(folder, name), { recursive: true });
  for (const name of readdirSync(join(root, "node_modules")).filter((name) => !name.endsWith("libsql")))
    symlinkSync(join(root, "node_modules", name), join(folder, "node_modules", name), "junction");
  const options = { cwd: folder, env: { SAYSO_HOME: folder, NODE_PATH: "" } };
  return { folder, sayso: (...args) => run(process.execPath, ["dist/cli.js", ...args], options) };
}

it("without SQLite's binary, says what is unavailable and does the rest", async ({ onTestFinished }) => {
  const { folder, sayso } = installWithoutBinary();
  const fake = await startFakeEndpoint();
  onTestFinished(() => fake.close());
  const unavailable = expect.stringMatching(/the journal and batches are unavailable, as SQLite does not load/);
  expect(await sayso("batch", "--help")).toMatchObject({ code: 0, stderr: "" });
  expect(JSON.parse((await sayso("doctor", "--json")).stdout).notes).toContainEqual(unavailable);

  const decisions = { endpoint: fake.endpoints.decisions, model: "mine" };
  writeFileSync(join(folder, "config.jsonc"), JSON.stringify({ journal: true, decisions }));
  expect(JSON.parse((await sayso("doctor", "--json")).stdout).problems).toContainEqual(unavailable);
  expect(await sayso("ask", "Is it urgent?", "--text", "Help")).toMatchObject({ code: 0, stderr: unavailable });
  expect(existsSync(join(folder, "journal.db"))).toBe(false);
  expect(await sayso("log")).toMatchObject({ code: 1, stderr: unavailable });

  writeFileSync(join(folder, "rows.csv"), "body\nHelp\n");
  writeFileSync(join(folder, "q.json"), '{"urgent": {"type": "predicate", "instructions": "Is it urgent?"}}');
  const batch = await sayso("batch", "rows.csv", "--questions", "q.json", "--column", "body", "--out", "out.csv");
  expect(batch).toMatchObject({ code: 1, stderr: unavailable });
  expect(readdirSync(folder).filter((name) => name.includes("out.csv"))).toEqual([]);
});

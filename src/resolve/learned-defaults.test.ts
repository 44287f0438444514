import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { sayso, scratchFolder } from "../../test/run.js";
import { batch } from "../api/batch-call.js";
import { evaluate } from "../api/evaluate-call.js";
import { scriptedModel } from "../entries/testing.js";
import { team, tickets } from "../learn/fixtures/tickets.js";
import { csvLine } from "../tables/write-rows.js";

const cwd = scratchFolder();
const model = join(cwd, "triage.sayso.json");
function saved(name, header, rows = tickets.slice(40, 44)) {
  const lines = [header, ...rows.map(({ input, label }) => [input, label])].map((cells) => csvLine(cells));
  writeFileSync(join(cwd, name), lines.join(""));
  return join(cwd, name);
}
const fresh = saved("fresh.csv", ["Body", "team"]);

beforeAll(async () => {
  writeFileSync(join(cwd, "questions.json"), JSON.stringify({ team }));
  const flags = ["--questions", "questions.json", "--column", "body", "--no-reader", "--out", model];
  const learned = await sayso(["learn", saved("labelled.csv", ["body", "team"], tickets.slice(0, 40)), ...flags], {
    cwd,
  });
  expect(learned.code, learned.stderr).toBe(0);
}, 300_000);

it("gives batch, eval, certify and ask a learned file's own questions and column", async () => {
  const answered = await sayso(["batch", fresh, "--model", model]);
  expect(answered.stdout).toMatch(/^Body,team,sayso_team,sayso_team_probability/);
  expect(JSON.parse((await sayso(["eval", fresh, "--json"], { env: { SAYSO_MODEL: model } })).stdout).rows).toBe(4);
  const certified = await sayso(["certify", model, fresh, "--max-error", "0.05", "--json"]);
  expect(JSON.parse(certified.stdout).reports.team.certificate.rows).toBe(4);
  const asked = await sayso(["ask", "--model", model, "--text", "Where is my parcel?", "--json"]);
  expect(Object.keys(JSON.parse(asked.stdout).answers)).toEqual(["team"]);
}, 300_000);

it("prefers the remembered column to `text`, and a named one to both", async () => {
  const file = join(cwd, "both.csv");
  writeFileSync(file, "text,body\n,Where is my parcel?\n");
  expect(await batch({ file, model, out: join(cwd, "1.csv") })).toMatchObject({ failed: 0 });
  expect(await batch({ file, model, column: "text", out: join(cwd, "2.csv") })).toMatchObject({ failed: 1 });
  expect(readFileSync(join(cwd, "1.csv"), "utf8")).toContain("triage.sayso.json");
});

it("reads `text` in a table that lacks the remembered column, and names that column where there is neither", async () => {
  expect(await evaluate({ file: saved("usual.csv", ["text", "label"]), model })).toMatchObject({ rows: 4 });
  await expect(evaluate({ file: saved("other.csv", ["message", "label"]), model })).rejects.toThrow(
    /has no column "body"\nName one with `column`/,
  );
});

it("leaves rows that have a question of their own to it", async () => {
  const file = join(cwd, "own.csv");
  writeFileSync(file, "body,question,label\nWhere is my parcel?,Is it about a parcel?,yes\n");
  const { rows } = await evaluate({ file, model, fallback: scriptedModel(() => ({ answer: true })) });
  expect(rows).toBe(1);
});

it("asks for questions where the model has none of its own", async () => {
  expect(await sayso(["batch", fresh, "--model", "local"])).toMatchObject({
    code: 2,
    stderr: "sayso: there are no questions\n  Give --questions FILE, or a learned file as --model.\n",
  });
});

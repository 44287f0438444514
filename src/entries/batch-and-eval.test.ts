import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { root, sayso, scratchFolder, script } from "../../test/run.js";
import { DecisionModelError } from "../core/errors.js";
import { predicate } from "../core/questions.js";
import { startFakeEndpoint } from "../testing/fake-endpoint.js";
import { scriptedModel } from "../testing/scripted-model.js";
import { batch } from "./batch.js";
import { evaluate } from "./eval.js";

const questions = { urgent: predicate("Is it urgent?") };
const judge = ({ input }) => ({ urgent: input.includes("down") ? 0.9 : 0.2 });
const ROWS = "body,urgent\nThe site is down,yes\nThanks,no\nThe disk is on fire,yes\nHello,\n";

function table() {
  const folder = scratchFolder();
  const file = join(folder, "tickets.csv");
  writeFileSync(file, ROWS);
  return { file, questions, column: "body" };
}
const job = () => ({ ...table(), out: join(scratchFolder(), "answered.jsonl") });

it("runs the manual's program, which gives what the commands give", async ({ onTestFinished }) => {
  const fake = await startFakeEndpoint({ script: judge });
  onTestFinished(() => fake.close());
  const cwd = scratchFolder();
  const files = {
    "tickets.csv": "body\nThe site is down\n",
    "labelled.csv": ROWS,
    "q.json": JSON.stringify(questions),
  };
  files["config.jsonc"] = JSON.stringify({ decisions: { endpoint: fake.endpoints.decisions, model: "m" } });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const env = { SAYSO_HOME: cwd };
  // Started in the repository, where "sayso" names this package.
  const program = `process.chdir(${JSON.stringify(cwd)});\n${docExample("docs/deploy.md", "sayso/batch")}`;
  const { stdout, stderr } = await script(program, { cwd: root, env });
  const flags = ["--questions", "q.json", "--column", "body"];
  await sayso(["batch", "tickets.csv", ...flags, "--out", "command.csv"], { cwd, env });
  const { accuracy } = JSON.parse((await sayso(["eval", "labelled.csv", ...flags, "--json"], { cwd, env })).stdout);
  expect(stdout, stderr).toBe(`1 rows, 0 failed\n${accuracy} 1\n`);
  const withoutIds = (name) => readFileSync(join(cwd, name), "utf8").replace(/[\da-f-]{36}/g, "");
  expect(withoutIds("answered.csv")).toBe(withoutIds("command.csv"));
});

it("goes on from where a model object stopped, and with no other model", async () => {
  const options = { ...job(), concurrency: 1 };
  const spent = new DecisionModelError("It is spent", { kind: "quota" });
  const failing = scriptedModel((request) => (request.input === "Hello" ? spent : judge(request)));
  await expect(batch({ ...options, model: failing })).rejects.toThrow("It is spent");
  await expect(batch({ ...options, model: { ...scriptedModel(judge), id: "another" } })).rejects.toThrow(/another/);
  expect(await batch({ ...options, model: scriptedModel(judge) })).toMatchObject({ rows: 4, asked: 1, failed: 0 });
});

it("holds a model object to maxCost", async () => {
  const model = { ...scriptedModel(judge), info: { local: false } };
  await expect(batch({ ...job(), model, maxCost: 1 })).rejects.toThrow(/price .* is not known/);
  await expect(batch({ ...job(), model, maxCost: 0.01, price: [1000, 0] })).rejects.toThrow(/budget .* is met/);
  await expect(evaluate({ ...table(), model, maxCost: 0.01, price: [1000, 0] })).rejects.toThrow(/budget .* is met/);
  expect(model.calls).toEqual([]);
});

it("gives the gates that are shut and the rows that were left out", async () => {
  const result = await evaluate({ ...table(), model: scriptedModel(judge), minAccuracy: 0.6, minRecall: { yes: 0.9 } });
  expect(result).toMatchObject({
    rows: 3,
    correct: 2,
    problems: [expect.stringContaining('the recall of "yes" is 0.5000')],
    notes: [expect.stringContaining("without a label")],
  });
});

it("throws where a run ends early, with the report so far", async () => {
  const spent = new DecisionModelError("It is spent", { kind: "quota" });
  const model = scriptedModel((request) => (request.input === "Thanks" ? spent : judge(request)));
  await expect(evaluate({ ...table(), model, concurrency: 1 })).rejects.toMatchObject({ report: { rows: 1 } });
});

it.each([
  [{ out: undefined }, /out of batch\(\) is missing/],
  [{ out: "-" }, /out of batch\(\) is wrong/],
  [{ colum: "body" }, /unknown member "colum"\nDid you mean "column"/],
  [{ overwrite: "false" }, /overwrite of batch\(\) is wrong/],
  [{ concurrency: 0 }, /Give a whole number from 1/],
  [{ maxCost: Number.NaN }, /Give US dollars/],
  [{ questions: {} }, /questions/],
  [{ redis: "redis://127.0.0.1:0", maxCost: 1 }, /the workers have the model/],
])("refuses %j before it asks or writes anything", async (wrong, message) => {
  const [options, model] = [job(), scriptedModel(judge)];
  await expect(batch({ ...options, model, ...wrong })).rejects.toThrow(message);
  expect([model.calls, existsSync(`${options.out}.progress`)]).toEqual([[], false]);
});

it.each([
  [{ fromJournal: true }, /one source of labelled rows/],
  [{ file: undefined, fromJournal: { since: "7d" } }, /since of fromJournal is wrong/],
  [{ minRecall: { yes: 90 } }, /minRecall of evaluate\(\) is wrong/],
])("refuses to measure with %j", async (wrong, message) => {
  await expect(evaluate({ ...table(), ...wrong })).rejects.toThrow(message);
});

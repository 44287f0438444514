import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { root, sayso, scratchFolder, script } from "../../test/run.js";
import { DecisionModelError } from "../core/errors.js";
import { predicate } from "../core/questions.js";
import { startFakeEndpoint } from "../testing/fake-endpoint.js";
import { scriptedModel } from "../testing/scripted-model.js";
import { batch } from "./batch.js";
import { evaluate } from "./eval.js";
import { cascade, hostedModel, withCache, withFallback, withRetry } from "./index.js";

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

it("runs the manual's programs, which give what the commands give", async () => {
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
  const run = (page, phrase) =>
    script(`process.chdir(${JSON.stringify(cwd)});\n${docExample(page, phrase)}`, { cwd: root, env });
  const batched = await run("docs/reference/batch.md", "sayso/batch");
  const measured = await run("docs/reference/eval.md", "sayso/eval");
  const flags = ["--questions", "q.json", "--column", "body"];
  await sayso(["batch", "tickets.csv", ...flags, "--out", "command.csv"], { cwd, env });
  const { accuracy } = JSON.parse((await sayso(["eval", "labelled.csv", ...flags, "--json"], { cwd, env })).stdout);
  expect(batched.stdout, batched.stderr).toBe("1 rows, 0 failed\n");
  expect(measured.stdout, measured.stderr).toBe(`${accuracy} 1\n`);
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

/** Runs a batch until two rows are answered. */
async function begin(options, model) {
  const controller = new AbortController();
  const onProgress = (done) => done === 2 && controller.abort(new Error("enough"));
  await expect(batch({ ...options, model, onProgress, signal: controller.signal })).rejects.toThrow("enough");
}

const named = (id, script = judge) => scriptedModel(script, { id });

it.each([
  ["a cascade's threshold", (other) => cascade(named("a"), named("b"), { minConfidence: other ? 0.9 : 0.5 })],
  ["a backup", (other) => withFallback(named("a"), named(other ? "c" : "b"))],
  ["a backup deep down", (other) => withCache(withRetry(withFallback(named("a"), other ? "local" : named("b"))))],
  ["an endpoint's path", (other, endpoint) => hostedModel({ endpoint: endpoint + (other ? "/2" : ""), model: "m" })],
])("goes on with an equal model object, and not with one that differs in %s", async (_, make) => {
  const fake = await startFakeEndpoint({ script: judge });
  onTestFinished(() => fake.close());
  const [options, model] = [{ ...job(), concurrency: 1 }, (other) => make(other, fake.endpoints.decisions)];
  await begin(options, model(false));
  await expect(batch({ ...options, model: model(true) })).rejects.toThrow(/model has changed.*\n.*`overwrite: true`/);
  expect(await batch({ ...options, model: model(false) })).toMatchObject({ rows: 4, asked: 2 });
});

it("sees that the learned file in a wrapper is another", async () => {
  const path = join(scratchFolder(), "triage.sayso.json");
  const text = readFileSync(join(root, "src/models/learned/fixtures/version-2.sayso.json"), "utf8");
  const [options, model] = [{ ...job(), concurrency: 1 }, withFallback(named("a"), path)];
  writeFileSync(path, text);
  await begin(options, model);
  writeFileSync(path, `${text}\n`);
  await expect(batch({ ...options, model })).rejects.toThrow("the model has changed");
});

it("goes on where a cascade's next model answers for the first time", async () => {
  const first = named("a", ({ input }) => ({ urgent: input === "Hello" ? 0.5 : 1 }));
  const model = cascade(first, named("b"), { minConfidence: 0.9 });
  const options = { ...job(), concurrency: 1 };
  await begin(options, model);
  expect((await batch({ ...options, model })).models).toEqual({ a: 3, b: 1 });
});

it("measures on rows in memory as on their file", async () => {
  const rows = [
    { input: "The site is down", label: true },
    { input: "Thanks", label: "no", name: "urgent" },
    { input: "The disk is on fire", label: true },
    { input: "Hello", label: true, modelLabelled: true },
  ];
  const model = scriptedModel(judge);
  const { accuracy, correct } = await evaluate({ ...table(), model });
  expect(await evaluate({ rows: rows.values(), questions, model })).toMatchObject({ rows: 3, accuracy, correct });
  const two = { ...questions, other: predicate("Is it other?") };
  expect(await evaluate({ rows: [rows[1]], questions: two, model })).toMatchObject({ rows: 1, correct: 1 });
  const own = [{ mail: { body: "down" }, urgent: "yes" }];
  expect(await evaluate({ rows: own, column: "mail.body", questions, model })).toMatchObject({ correct: 1 });
  await expect(evaluate({ rows: [...rows, 7], questions, model })).rejects.toThrow(
    /row 5 is not an object.*`skipBadRows: true`/s,
  );
});

it("takes the questions from a learned file, and asks for them as an option where there is none", async () => {
  const model = join(root, "src/models/learned/fixtures/version-2.sayso.json");
  const [{ name, question }] = JSON.parse(readFileSync(model, "utf8")).questions;
  const rows = [{ input: "I was charged twice.", name, label: Object.keys(question.options)[0] }];
  expect((await evaluate({ rows, model })).questions).toMatchObject([{ name }]);
  const options = { ...job(), questions: undefined };
  await expect(batch({ ...options, model: "local" })).rejects.toThrow("Give `questions`, or a learned file as `model`");
  expect((await batch({ ...options, model })).spread).toHaveProperty(name);
});

it("stops measuring when its signal aborts", async () => {
  const [controller, model] = [new AbortController(), scriptedModel(judge)];
  const onProgress = (done) => done === 1 && controller.abort(new Error("enough"));
  const options = { ...table(), model, concurrency: 1, onProgress, signal: controller.signal };
  await expect(evaluate(options)).rejects.toThrow(/^enough$/);
  expect(model.calls).toHaveLength(1);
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
    problems: [expect.stringMatching(/the recall of "yes" is 0.5000.*`minRecall: 0.9`/)],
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

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { examplesKey } from "../core/examples.js";
import { questionKey } from "../core/questions.js";
import { choice, choose, decide, hostedModel, rate, withCache } from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { freshJournal, logged } from "../journal/fixtures/journal.js";
import { dataSetsFrom } from "../learn/data-sets.js";
import { failureOf, fakeEndpoint } from "../models/hosted/fixtures/servers.js";
import { readQuestions } from "../tables/questions-file.js";
import { readSubmission } from "../tools/submission.js";
import { readDecisionsRequest } from "../wire/decisions-server.js";
import { readSystemOneRequest } from "../wire/systemone-server.js";

freshJournal();

const options = { refund: "Wants money back", other: null };
const examples = { refund: ['Say "sorry"', "Charged twice"], other: ["Hello"] };
const team = choice("Which team?", options, { examples });
const bare = choice("Which team?", options);
const texts = (count, start = "") => Array.from({ length: count }, (_, index) => `${start} ${index}`);

it.each([
  [["Hello"], "examples is not an object"],
  [new Map([["refund", ["a"]]]), "examples is not an object"],
  [{ refnud: ["a"] }, /\["refnud"\] is for none of the options\n.*"refund"/],
  [{ refund: "a" }, "is not an array"],
  [{ refund: ["a", 1] }, "[1] is not a string"],
  [{ refund: [" "] }, "[0] is empty"],
  [{ refund: ["a".repeat(2001)] }, "over the limit of 2000 characters"],
  [{ refund: texts(101) }, "has 101 texts, over the limit of 100"],
  [{ refund: ["a"], other: ["a"] }, 'is an example of "refund" too'],
])("refuses wrong examples (%#)", async (given, problem) => {
  await expect(choose("text", "Which?", options, { examples: given, model: scriptedModel() })).rejects.toThrow(problem);
});

it("refuses over 2,000 examples in a choice", async () => {
  const names = texts(21, "option");
  const many = Object.fromEntries(names.map((name) => [name, texts(100, name)]));
  await expect(choose("text", "Which?", names, { examples: many })).rejects.toThrow("over the limit of 2000 texts");
});

it("takes a list of names as options, and nothing else in a list", async () => {
  expect(Object.entries(choice("Which?", ["a", "__proto__"]).options)).toEqual([
    ["a", null],
    ["__proto__", null],
  ]);
  await expect(choose("text", "Which?", ["a", { value: "b" }])).rejects.toThrow("options is not an object");
});

it.each(["systemone", "decisions", "google", "chat"])(
  "describes an option by its examples on the %s wire",
  async (wire) => {
    const fake = await fakeEndpoint({ respond: () => ({ status: 500, body: {} }) });
    const model = hostedModel({ endpoint: fake.endpoints.decisions, model: "m", wire });
    await failureOf(decide({ input: "text", questions: { team }, model }));
    const sent = JSON.stringify(fake.requests[0].body).replaceAll(/\\n/g, " ").replaceAll("\\", "");
    expect(sent).toContain('Wants money back Examples: "Charged twice", "Say "sorry""');
    expect(sent).toContain('Examples: "Hello"');
    expect(sent).not.toContain('"examples"');
  },
);

it("reads examples from a file, a tool call and both wires", async () => {
  const { type, instructions } = team;
  const choices = Object.entries(options).map(([value, description]) => ({ value, description }));
  const [systemOne, decisions] = [
    { type, instructions, criteria: options, examples },
    { type, instructions, choices, examples },
  ];
  const file = join(process.env.SAYSO_HOME, "questions.json");
  writeFileSync(file, JSON.stringify({ team, systemOne }));
  const read = [
    await readQuestions(file),
    readSubmission({ input: "text", questions: [team, decisions] }).request.questions,
    readSystemOneRequest({ state: "text", questions: { systemOne } }).request.questions,
    readDecisionsRequest({ input: "text", questions: [decisions] }).request.questions,
  ];
  expect(read.flatMap(Object.values)).toEqual(Array(6).fill(team));
});

it("asks a cached model again with other examples, and journals one question without them", async () => {
  const inner = scriptedModel();
  const model = withCache(inner);
  for (const question of [team, team, bare]) await decide({ input: "text", questions: { team: question }, model });
  expect(inner.calls.map(({ questions }) => questions.team)).toEqual([team, bare]);
  expect((await logged()).map(({ questions }) => questions.team)).toEqual([bare, bare, bare]);
});

it("keeps examples out of what is learned, and out of the key that labels are filed under", async () => {
  const [learned] = await dataSetsFrom([{ input: "text", label: "refund" }], { team }, async () => {});
  expect(learned.question).toEqual(bare);
  expect(questionKey(team)).toBe(questionKey(bare));
});

it("tells a batch's examples apart by their texts and options, and not by their order", () => {
  const keyOf = (given) => examplesKey({ ...bare, examples: given });
  expect([keyOf(undefined), keyOf({ refund: [] })]).toEqual(["", ""]);
  expect(keyOf({ other: ["Hello"], refund: examples.refund.toReversed() })).toBe(keyOf(examples));
  expect(keyOf({ other: ["Hello"] })).not.toBe(keyOf({ refund: ["Hello"] }));
});

it("names a score's likeliest level, which the journal keeps without its secrets", async () => {
  const model = scriptedModel({ answer: [0.4, 0.1, 0.5] });
  const levels = ["low", "middle", "password=hunter22"];
  expect(await rate("text", "How much?", levels, { model })).toMatchObject({ score: 1.1, level: levels[2] });
  expect((await logged())[0].answers.answer.level).toBe("password=[REDACTED]");
});

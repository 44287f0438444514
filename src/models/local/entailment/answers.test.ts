import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { scratchFolder } from "../../../../test/run.js";
import { choice, predicate, score } from "../../../core/questions.js";
import { modelsFolder } from "../../../settings/folders.js";
import { localModel } from "../index.js";
import { READER } from "../pull/pins.js";
import { folderOf } from "../pull/store.js";
import { ENTAILMENT } from "../recipes.js";

const model = localModel({ recipe: ENTAILMENT });
const answer = async (input, question, by = model) =>
  (await by.decide({ input, questions: { question } })).answers.question;

const team = choice("Which team?", { refund: "Wants money back", technical: "Something does not work", other: null });
const topics = "weather music alarm recipes football banking travel medicine gardening films taxes pets".split(" ");
const topic = (names) => choice("What is it about?", Object.fromEntries(names.map((name) => [name, null])));

beforeAll(() => answer("Hello", team));
afterEach(() => vi.unstubAllEnvs());
afterAll(() => model.close());

it("answers predicates, choices and scores in one call", async () => {
  const { answers, sources, usage, warnings } = await model.decide({
    input: "This is outrageous! You charged me twice and I demand my money back right now!",
    questions: {
      team,
      refund: predicate("Does the customer want a refund?"),
      thanks: predicate("Is the writer saying thank you?"),
      mood: score("How upset is the writer?", ["calm", "annoyed", "furious"]),
    },
  });
  expect(answers.team.choice).toBe("refund");
  expect(answers.refund.probability).toBeGreaterThan(0.8);
  expect(answers.thanks.probability).toBeLessThan(0.2);
  expect(answers.mood.score).toBeGreaterThan(1.2);
  expect({ source: sources.mood, cost: usage.cost, warnings }).toEqual({
    source: { model: "local", revision: "entailment" },
    cost: 0,
    warnings: [],
  });
});

it("reads JSON, and compares its two texts when asked to", async () => {
  expect((await answer({ ticket: { subject: "Login", body: ["The app crashes at start."] } }, team)).choice).toBe(
    "technical",
  );
  const same = predicate("Do both describe the same problem?");
  const a = "The printer jams on every second page.";
  expect((await answer({ a, b: "Paper keeps getting stuck in the printer." }, same)).probability).toBeGreaterThan(0.5);
  expect((await answer({ a, b: "My salary was paid late." }, same)).probability).toBeLessThan(0.5);
});

it("goes by a predicate's own options", async () => {
  const input = "Whisk the eggs, then fold in the flour.";
  const asked = (yes, no) => answer(input, predicate("Does it qualify?", { true: yes, false: no }));
  expect((await asked("It is about cooking", "It is about cars")).probability).toBeGreaterThan(0.5);
  expect((await asked("It is about cars", "It is about cooking")).probability).toBeLessThan(0.5);
});

it("gives the catch-all what nothing else fits", async () => {
  const input = "I would like to apply for a job.";
  expect((await answer(input, team)).choice).toBe("other");
  expect((await answer(input, { ...topic(["banking", "football", "rest"]), catchAll: "rest" })).choice).toBe("rest");
  expect((await answer("My keyboard has a sticky space bar.", topic([...topics, "none"]))).choice).toBe("none");
});

it("picks among 255 options, and gives each a probability", async () => {
  const names = [...topics, ...Array.from({ length: 243 }, (_, index) => `form ${index}`)];
  const { choice, probabilities } = await answer("Will it rain tomorrow?", topic(names));
  expect(choice).toBe("weather");
  expect(Object.keys(probabilities)).toEqual(names);
  expect(Math.min(...Object.values(probabilities))).toBeGreaterThan(0);
  expect(Object.values(probabilities).reduce((sum, p) => sum + p)).toBeCloseTo(1, 9);
});

it.each([4, 12])("depends on neither its neighbours nor the order of %i options", async (count) => {
  const names = topics.slice(0, count);
  const input = "Play something by the Beatles while I cook.";
  const alone = await answer(input, topic(names));
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(names, { minLength: count }),
      fc.lorem({ maxCount: 15 }),
      async (order, other) => {
        const [, among] = await Promise.all([answer(other, team), answer(input, topic(order))]);
        for (const name of names) expect(among.probabilities[name]).toBeCloseTo(alone.probabilities[name], 5);
      },
    ),
    { numRuns: 4 },
  );
});

it("takes [SEP], lone surrogates and __proto__ as text", async () => {
  const options = JSON.parse('{"__proto__": "Wants money back", "[SEP]": "Says hello \\ud800"}');
  const { answers } = await model.decide({
    input: "Refund me [SEP] now \udc00 __proto__",
    questions: Object.fromEntries([["__proto__", choice("Which?", options)]]),
  });
  expect(Object.entries(answers)).toEqual([["__proto__", expect.objectContaining({ choice: "__proto__" })]]);
});

describe("long input", () => {
  const filler = (count) => "The committee met on the usual day and went through the minutes. ".repeat(count);
  const needle = "Please refund my money, I was charged twice. ";

  it("is read in windows: a predicate takes its highest, and filler does not outvote an option", async () => {
    const refund = predicate("Does the customer want a refund?");
    const { answers, warnings } = await model.decide({ input: filler(45) + needle, questions: { refund, team } });
    expect(answers.refund.probability).toBeGreaterThan(0.5);
    expect(answers.team.choice).toBe("refund");
    expect(warnings).toEqual([]);
    expect((await answer(filler(45), refund)).probability).toBeLessThan(0.5);
  });

  it("is refused past 4,096 tokens, or cut when that is asked for", async () => {
    const request = { input: "word ".repeat(500_000), questions: { q: topic(["pets", "other"]) } };
    await expect(model.decide(request)).rejects.toThrow(/longer than the 4,096 tokens.*\n.*truncate: true/);
    const { usage, warnings } = await model.decide(request, { truncate: true });
    expect(usage.inputTokens).toBe(4096);
    expect(warnings).toEqual([
      expect.stringContaining("the last 2,479,520 of its 2,500,000 characters were left unread"),
    ]);
  });
});

describe("another reader", () => {
  it("is read from a folder, in fp32", async () => {
    const folder = scratchFolder();
    for (const { path } of READER.files) symlinkSync(join(folderOf(modelsFolder(), READER), path), join(folder, path));
    const own = await answer("It crashes.", team, localModel({ reader: `./${relative(".", folder)}` }));
    vi.stubEnv("SAYSO_PRECISION", "fp32");
    expect(own.probabilities.technical).toBeCloseTo((await answer("It crashes.", team)).probabilities.technical, 5);
  });

  it("is refused with the reason when it is of another architecture, or no name", async () => {
    const folder = join(scratchFolder(), "bert");
    mkdirSync(folder);
    expect(() => localModel({ reader: folder })).toThrow(/there is no reader in .*\nName the folder/);
    symlinkSync(join(folderOf(modelsFolder(), READER), "model.safetensors"), join(folder, "model.safetensors"));
    writeFileSync(join(folder, "config.json"), '{"model_type": "bert"}');
    await expect(answer("Hi", team, localModel({ reader: folder }))).rejects.toThrow(
      /it is a bert model, not DeBERTa-v3/,
    );
    expect(() => localModel({ reader: "a/../../b" })).toThrow(/names no reader\nUse local, local\/OWNER\/NAME/);
  });
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../../../test/run.js";
import { ask } from "../../core/ask.js";
import { DecisionModelError, FileError } from "../../core/errors.js";
import { choice, predicate, score } from "../../core/questions.js";
import { scriptedModel } from "../../entries/testing.js";
import { smallTalk, TOO_LONG } from "../../learn/fixtures/tickets.js";
import { embedder } from "../local/embedder.js";
import { readLearnedFile } from "./file.js";
import { KEY_ORDERS, withKeys } from "./fixtures/key-orders.js";
import { learnedModel } from "./index.js";
import { modelOfFile } from "./model.js";

// Never learn these files again: they stand for those that users have committed.
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const text = fixture("version-1.sayso.json");
const [{ question: mood }, { question: team }] = JSON.parse(text).questions;
const input = "The invoice page is not loading, 发票.";
const near = (values) => values.map((value) => expect.closeTo(value, 3));

function saved(content, path = join(scratchFolder(), "triage.sayso.json")) {
  writeFileSync(path, content);
  return path;
}

function edited(change, original = text) {
  const file = JSON.parse(original);
  change(file, file.questions.at(-1));
  return JSON.stringify(file);
}

const askFile = async (questions, content = text) => ask(await learnedModel(saved(content)), { input, questions });

describe("a file of version 1", () => {
  const recorded = fixture("version-1.answers.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  it("gives the answers that release 0.1.0 gave, the reader's among them", async () => {
    const model = await learnedModel(saved(text));
    for (const one of recorded) {
      const { answers } = await ask(model, { input: one.input, questions: { team, mood } });
      expect(Object.values(answers.team.probabilities)).toEqual(near(Object.values(one.team)));
      // The reader's int8 arithmetic differs a little from one processor to another.
      expect(answers.mood.probabilities).toEqual(one.mood.map((p) => expect.closeTo(p, 1.7)));
    }
  });

  it("certifies what it did, but for an input that it cut", async () => {
    const model = await learnedModel(saved(text));
    const inputs = [...recorded.map((one) => one.input), `Refund my invoice.${" ".repeat(2000)}No.`, TOO_LONG];
    const results = await Promise.all(inputs.map((one) => ask(model, { input: one, questions: { team } })));
    expect(recorded.map(({ certified }) => certified)).toEqual([true, true, true, false, true]);
    expect(results.map(({ sources }) => Number(sources.team.certified ?? 0))).toEqual([1, 1, 1, 0, 0, 0, 0]);
    expect(results.map(({ warnings }) => warnings.length)).toEqual([0, 0, 0, 0, 1, 1, 1]);
  });

  it("asks the reader only for the head that needs it", async () => {
    const reader = scriptedModel({ answer: [0.6, 0.3, 0.1] });
    const model = modelOfFile(readLearnedFile(text, "file"), embedder("english"), reader);
    const { answers } = await ask(model, { input, questions: { team, mood } });
    expect(answers.mood.probabilities).toEqual(near([0.5024, 0.3112, 0.1864]));
    expect(reader.calls).toEqual([{ input, questions: { answer: mood } }]);
  });

  async function expectUnchanged(content, original = text, question = team) {
    const [before, after] = await Promise.all([original, content].map((one) => learnedModel(saved(one))));
    const request = { input, questions: { question } };
    const { answers, sources } = await ask(before, request);
    expect(await ask(after, request)).toMatchObject({ answers, sources });
    expect(after.info).toEqual(before.info);
  }

  it.each(KEY_ORDERS)("gives the same answers with its keys %s", (_, arrange) =>
    expectUnchanged(withKeys(text, arrange)),
  );

  it("gives the same answers with only its options moved, into any order", async () => {
    const property = fc.asyncProperty(fc.shuffledSubarray(Object.entries(team.options), { minLength: 5 }), (options) =>
      expectUnchanged(edited((_, entry) => Object.assign(entry.question, { options: Object.fromEntries(options) }))),
    );
    await fc.assert(property, { numRuns: 10, seed: 1 });
  });

  // The English embedder has no token for either name, so the two look the same to it.
  const alike = fixture("version-1-alike.sayso.json");
  const [{ question: face }] = JSON.parse(alike).questions;

  it("answers with options that read alike, also once it is indented otherwise", async () => {
    expect((await askFile({ face }, alike)).answers.face.choice).toBe("🙁");
    await expectUnchanged(JSON.stringify(JSON.parse(alike), null, "\t"), alike, face);
  });

  it.each(KEY_ORDERS)("is refused with such options and its keys %s", async (_, arrange) => {
    const error = await askFile({ face }, withKeys(alike, arrange)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(FileError);
    expect(error.message).toMatch(/were reordered.*🙁.*\nRestore the file/);
  });
});

describe("a file of version 2", () => {
  const current = fixture("version-2.sayso.json");
  const [{ question }] = JSON.parse(current).questions;
  const probabilitiesOf = async (model, one) =>
    Object.values((await ask(model, { input: one, questions: { question } })).answers.question.probabilities);

  it("gives the answers that it gave when it was learned", async () => {
    const model = await learnedModel(saved(current));
    expect(await probabilitiesOf(model, input)).toEqual(near([0.5914, 0.005, 0.3951, 0.0086]));
    expect(await probabilitiesOf(model, `${smallTalk(40)} ${input}`)).toEqual(near([0.319, 0.0614, 0.3885, 0.2312]));
  });

  it("answers calls that come together as it answers each alone, and refuses only the one that is too long", async () => {
    const model = await learnedModel(saved(current));
    const inputs = ["I cannot sign in.", `${smallTalk(40)} Refund me.`, { subject: "It crashes" }];
    const [refusal, ...together] = await Promise.all(
      [TOO_LONG, ...inputs].map((one) => probabilitiesOf(model, one).catch((thrown) => thrown)),
    );
    expect(refusal).toMatchObject({ kind: "invalid_request", message: expect.stringContaining("truncate: true") });
    for (const [index, one] of inputs.entries()) expect(together[index]).toEqual(await probabilitiesOf(model, one));
  });

  it("runs on this machine, with a revision that follows its weights and not its certificate", async () => {
    const infoOf = async (change) => (await learnedModel(saved(edited(change, current)))).info;
    const info = await infoOf(() => {});
    const certified = { threshold: 0.5, maxError: 0.1, rows: 99 };
    expect(info).toMatchObject({ local: true, pricePerToken: 0, revision: expect.stringMatching(/^[\da-f]{16}$/) });
    expect(await infoOf((_, entry) => Object.assign(entry, { certified, addedLater: [1] }))).toEqual({
      ...info,
      certificates: [expect.objectContaining({ name: "team", ...certified })],
    });
    expect(await infoOf((_, entry) => entry.head.embedding.bias[0]++)).not.toEqual(info);
    expect(await infoOf((_, entry) => entry.order.reverse())).not.toEqual(info);
  });
});

it("knows a question under any name, with its options in any order and without descriptions", async () => {
  const names = Object.keys(team.options).reverse();
  const route = choice(team.instructions, Object.fromEntries(names.map((name) => [name, null])));
  const { answers } = await askFile({ team, route });
  expect(answers.route).toEqual(answers.team);
  expect(Object.keys(answers.route.probabilities)).toEqual(names);
});

const { bug, ...withoutBug } = team.options;
it.each([
  [predicate("Is it urgent?"), 'it knows "How upset is the writer?", "Which team should handle this ticket?"'],
  [predicate(team.instructions), "it learned a choice, not a predicate"],
  [choice(team.instructions, { ...team.options, sales: null }), 'it learned no option "sales"'],
  [choice(team.instructions, withoutBug), 'it also learned the option "bug"'],
  [choice(team.instructions, { ...team.options, bug: "An insect" }), `it learned "bug" as "${bug}"`],
  [score(mood.instructions, mood.levels.toReversed()), 'it learned the levels "calm", "annoyed", "furious"'],
])("says how another question differs: %#", async (question, message) => {
  const error = await askFile({ team, question }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DecisionModelError);
  expect(error).toMatchObject({ kind: "invalid_request", message: expect.stringContaining(message) });
});

it.each([
  ["cut short", text.slice(0, 5000), "is damaged: it is not JSON"],
  ["other JSON", "[]", "is not a learned file"],
  ["newer", edited((file) => Object.assign(file, { version: 3 })), "has format version 3"],
  ["without a part", edited((_, entry) => delete entry.head.embedding), "questions.1.head.embedding"],
  ["short of an option", edited((_, entry) => delete entry.question.options.bug), "not for the question's 4 outcomes"],
  ["one letter off", text.replace(/("bytes": ".{900})./, "$1_"), "is damaged"],
  ["for another embedder", edited((file) => Object.assign(file.features.embedder, { revision: "abc" })), "at abc"],
  ["for another reader", edited((file) => Object.assign(file.features.reader, { revision: "def" })), "at def"],
  [
    "for an unknown adapter",
    edited(({ features }) => {
      features.reader = { ...JSON.parse(text).features.reader, recipe: { name: "adapter", adapter: "f00d" } };
    }, fixture("version-2.sayso.json")),
    "needs the reader's adapter f00d, which this sayso does not have\nUpgrade sayso",
  ],
  ["without its order", edited((_, entry) => delete entry.order, fixture("version-2.sayso.json")), "does not list"],
])("refuses a file that is %s", async (_, content, message) => {
  const error = await learnedModel(saved(content)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(FileError);
  expect(error.message).toContain(message);
});

it("opens a file that an editor saved with a byte order mark and CRLF", async () => {
  expect((await askFile({ team }, `\uFEFF${text.replaceAll("\n", "\r\n")}`)).answers.team.choice).toBe("bug");
});

it("reads a file again only once it has changed", async () => {
  const path = saved(text);
  const first = await learnedModel(path);
  expect(await learnedModel(path)).toBe(first);
  saved(
    edited((_, entry) => delete entry.certified),
    path,
  );
  const { sources } = await ask(await learnedModel(path), { input, questions: { team } });
  expect([sources.team.model, sources.team.certified]).toEqual(["triage.sayso.json", undefined]);
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../../../test/run.js";
import { ask } from "../../core/ask.js";
import { DecisionModelError, FileError } from "../../core/errors.js";
import { choice, predicate, score } from "../../core/questions.js";
import { scriptedModel } from "../../entries/testing.js";
import { embedder } from "../local/embedder.js";
import { readLearnedFile } from "./file.js";
import { learnedModel } from "./index.js";
import { modelOfEntries } from "./model.js";

// Never learn this file again: it stands for those that users have committed.
const text = readFileSync(new URL("fixtures/version-1.sayso.json", import.meta.url), "utf8");
const [{ question: mood }, { question: team }] = JSON.parse(text).questions;
const input = "The invoice page is not loading, 发票.";
const near = (values) => values.map((value) => expect.closeTo(value, 3));

function saved(content, path = join(scratchFolder(), "triage.sayso.json")) {
  writeFileSync(path, content);
  return path;
}

function edited(change) {
  const file = JSON.parse(text);
  change(file, file.questions[1]);
  return JSON.stringify(file);
}

const askFile = async (questions, content = text) => ask(await learnedModel(saved(content)), { input, questions });

describe("a file of version 1", () => {
  const reader = scriptedModel({ answer: [0.6, 0.3, 0.1] });
  const model = modelOfEntries("file", readLearnedFile(text, "file").questions, {
    embedder: embedder("english"),
    reader,
  });

  it("gives the answers that it gave when it was learned, and reads only for the head that needs it", async () => {
    const { answers, sources } = await ask(model, { input, questions: { team, mood } });
    expect(Object.values(answers.team.probabilities)).toEqual(near([0.1176, 0.008, 0.822, 0.0041, 0.0482]));
    expect(answers.mood.probabilities).toEqual(near([0.5024, 0.3112, 0.1864]));
    expect(sources).toEqual({ team: { model: "file", certified: true }, mood: { model: "file" } });
    expect(reader.calls).toEqual([{ input, questions: { answer: mood } }]);
  });

  it("answers calls that come together as it answers each alone, and warns only the one that was cut", async () => {
    const inputs = ["I cannot sign in.", `Refund me. ${"Please. ".repeat(300)}`, { subject: "It crashes" }];
    const decide = (one) => ask(model, { input: one, questions: { team } });
    const together = await Promise.all(inputs.map(decide));
    for (const [index, one] of inputs.entries()) expect(together[index].answers).toEqual((await decide(one)).answers);
    expect(together.map(({ warnings }) => warnings.length)).toEqual([0, 1, 0]);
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
  ["newer", edited((file) => Object.assign(file, { version: 2 })), "has format version 2"],
  ["without a part", edited((_, entry) => delete entry.head.embedding), "questions.1.head.embedding"],
  ["short of an option", edited((_, entry) => delete entry.question.options.bug), "not for the question's 4 outcomes"],
  ["one letter off", text.replace(/("bytes": ".{900})./, "$1_"), "is damaged"],
  ["for another embedder", edited((file) => Object.assign(file.features.embedder, { revision: "abc" })), "at abc"],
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
  expect(sources.team).toEqual({ model: "triage.sayso.json" });
});

it("voids only the bounds that rest on a reader which has since changed", async () => {
  const older = edited((file) => {
    file.features.reader.recipe = 0;
    file.questions[0].certified = { threshold: 0, maxError: 0.5, rows: 10 };
  });
  const { sources, warnings } = await askFile({ team, mood }, older);
  expect([sources.team.certified, sources.mood.certified]).toEqual([true, undefined]);
  expect(warnings).toEqual([expect.stringContaining("another version of the reader")]);
});

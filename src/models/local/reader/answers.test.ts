import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { outcomeOf } from "../../../core/answers.js";
import { choice, predicate, score } from "../../../core/questions.js";
import { modelsFolder } from "../../../settings/folders.js";
import { localModel } from "../index.js";
import { readerIn } from "../process/engines.js";
import { READER } from "../pull/pins.js";
import { adapterAnswerer } from "./answer.js";

const model = localModel();
const decide = (input, question, options) => model.decide({ input, questions: { question } }, options);
const answer = async (input, question) => (await decide(input, question)).answers.question;
const outcome = async (input, question) => outcomeOf(await answer(input, question));
const bare = (names) => Object.fromEntries(names.map((name) => [name, null]));

const team = choice("Which team?", { refund: "Wants money back", technical: "Something does not work", other: null });
const refund = predicate("Does the customer want a refund?");
const topics = "weather music alarm recipes football banking travel medicine gardening films taxes pets".split(" ");
const topic = (names) => choice("What is it about?", bare(names));

afterAll(() => model.close());

describe("the instructions", () => {
  it("decide a choice whose options stay the same", async () => {
    const input = "The food was wonderful, but the waiter was rude to us.";
    const feeling = (aspect) => choice(`How does the guest feel about ${aspect}?`, bare(["positive", "negative"]));
    expect(await outcome(input, feeling("the food"))).toBe("positive");
    expect(await outcome(input, feeling("the service"))).toBe("negative");
  });

  it("give bare levels their meaning", async () => {
    const urgency = score("How urgent is it?", ["low", "medium", "high"]);
    expect(await outcome("The whole site is down and no customer can pay.", urgency)).toBe(2);
    expect(await outcome("One day it would be nice to have a dark theme.", urgency)).toBe(0);
  });

  it("are answered from a passage", async () => {
    const passage = "The museum opens at nine and closes at five. It is shut on Mondays. Children enter free.";
    expect(await outcome(passage, predicate("Is the museum open on Mondays?"))).toBe(false);
    expect(await outcome(passage, predicate("Can children get in without paying?"))).toBe(true);
  });

  it.each([
    ["instructions", predicate("Is it so? ".repeat(100))],
    ["an option", choice("Which?", { short: null, long: "very ".repeat(300) })],
    ["a level", score("How much?", ["little", "very ".repeat(300)])],
  ])("are refused when %s cannot be read whole, truncate or not", async (_, question) => {
    await expect(decide("Hello", question, { truncate: true })).rejects.toMatchObject({
      kind: "invalid_request",
      message: expect.stringMatching(/longer than the 256 tokens.*\nShorten it/),
    });
  });
});

it("tells nested members apart by their parents' keys", async () => {
  const input = { buyer: { city: "Paris" }, seller: { city: "Tokyo" } };
  const city = (whose) => choice(`Where is the ${whose}?`, bare(["Paris", "Tokyo"]));
  expect([await outcome(input, city("buyer")), await outcome(input, city("seller"))]).toEqual(["Paris", "Tokyo"]);
});

it("gives the catch-all what nothing else fits", async () => {
  expect(await outcome("I would like to apply for a job.", team)).toBe("other");
  expect(await outcome("My keyboard has a sticky space bar.", topic([...topics, "none"]))).toBe("none");
});

it("picks among 255 options, and gives each a probability", async () => {
  const names = [...topics, ...Array.from({ length: 243 }, (_, index) => `form ${index}`)];
  const { choice, probabilities } = await answer("Will it rain tomorrow?", topic(names));
  expect(choice).toBe("weather");
  expect(Object.keys(probabilities)).toEqual(names);
  expect(Math.min(...Object.values(probabilities))).toBeGreaterThan(0);
});

it("reads options that take more than one row", async () => {
  const padded = (what) => `${what} ${"This applies on every day of the week. ".repeat(20)}`;
  const options = { a: padded("The app crashes."), b: padded("A refund is wanted."), c: padded("A parcel is late.") };
  expect(await outcome("Give me my money back.", choice("What is the problem?", options))).toBe("b");
});

it.each([4, 12])("depends on neither its neighbours nor the order of %i options", async (count) => {
  const names = topics.slice(0, count);
  const input = "Play something by the Beatles while I cook.";
  const alone = await answer(input, topic(names));
  const orders = fc.shuffledSubarray(names, { minLength: count });
  const property = fc.asyncProperty(orders, fc.lorem({ maxCount: 15 }), async (order, other) => {
    const [, among] = await Promise.all([answer(other, team), answer(input, topic(order))]);
    for (const name of names) expect(among.probabilities[name]).toBeCloseTo(alone.probabilities[name], 5);
  });
  await fc.assert(property, { numRuns: 4 });
});

describe("long input", () => {
  const filler = (count) => "The committee met on the usual day and went through the minutes. ".repeat(count);

  it("is read past 4,096 tokens", async () => {
    const { answers, usage, warnings } = await decide(
      `${filler(330)}Please refund my money, I was charged twice.`,
      refund,
    );
    expect(usage.inputTokens).toBeGreaterThan(4096);
    expect(answers.question.probability).toBeGreaterThan(0.5);
    expect(warnings).toEqual([]);
  });

  it("lets one passage decide a choice, and a no, where the question says so", async () => {
    const around = (passage) => `${filler(30)}${passage} ${filler(30)}`;
    const clean = predicate("Is it free of passwords?");
    expect(await outcome(around("Please refund my money, I was charged twice."), team)).toBe("refund");
    expect(await outcome(around("My password is hunter2."), clean)).toBe(false);
    expect(await outcome(around(""), clean)).toBe(true);
    expect(await outcome(around(""), refund)).toBe(false);
  });

  it("is refused past 32,000 tokens, also when keys alone make it so", async () => {
    const repeatedKey = { ["key ".repeat(100_000)]: Array(200_000).fill(1) };
    for (const input of ["word ".repeat(32_001), repeatedKey]) {
      await expect(decide(input, refund)).rejects.toMatchObject({
        kind: "invalid_request",
        message: expect.stringMatching(/longer than the 32,000 tokens.*\n.*truncate: true/),
      });
    }
  });

  it("is cut when that is asked for, with a warning", async () => {
    // The network is left out, since it takes half a minute over so many tokens.
    const reader = { ...(await readerIn(modelsFolder(), READER, "int8")), read: async () => [0] };
    const answerer = adapterAnswerer(reader, undefined, { weights: { predicate: [1] }, perLogWindow: 0 });
    const input = JSON.stringify("word ".repeat(40_000));
    const { tokens, warnings } = await answerer({ input, questions: { refund }, truncate: true });
    expect(tokens).toBe(32_000);
    expect(warnings).toEqual(["the input was cut: only its first 32,000 tokens were read"]);
  });
});

describe("out of its depth", () => {
  it("is unsure of another language, and says why", async () => {
    const input = "Ich wurde zweimal belastet und möchte mein Geld so schnell wie möglich zurückbekommen.";
    const { answers, warnings } = await model.decide({ input, questions: { team, refund } });
    expect(Math.max(answers.team.confidence, answers.refund.confidence)).toBeLessThan(0.11);
    expect(warnings).toEqual([expect.stringContaining("it reads English")]);
  });

  it.each([3, 12])("is unsure when none of %i options fits and there is no catch-all", async (count) => {
    const question = topic(topics.slice(0, count));
    const stray = await decide("Please send a quote for two hundred steel hinges.", question);
    expect(stray.answers.question.confidence).toBeLessThan(0.11);
    expect(stray.warnings).toEqual([expect.stringContaining('unsure of "question": no option seems to fit')]);
    const fitting = await decide("Will it rain tomorrow?", question);
    expect(fitting.answers.question.confidence).toBeGreaterThan(0.5);
    expect(fitting.warnings).toEqual([]);
  });
});

import { readFileSync } from "node:fs";
import { afterAll, describe, expect, it } from "vitest";
import { WRAPPERS } from "../../../bench/mail/wrappers.js";
import { outcomeOf } from "../../core/answers.js";
import { choice, predicate } from "../../core/questions.js";
import { mapValues } from "../../core/records.js";
import { markLatestTurn } from "../../text/latest-turn.js";
import { localModel } from "./index.js";

const model = localModel();
afterAll(() => model.close());

const rowsOf = (name) =>
  readFileSync(new URL(`fixtures/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const bodies = rowsOf("html-bodies");
const team = bodies[0].question;
const outcome = async (input, question = team) =>
  outcomeOf((await model.decide({ input, questions: { question } })).answers.question);
const chat = (...texts) => texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content }));
const route = (state, question) => outcome(markLatestTurn(state).input, question);

it.each(bodies)("finds $label in a table layout", async ({ input, label }) => {
  expect(await outcome(input)).toBe(label);
});

it.each(rowsOf("topic-change"))("follows a change of topic to $label", async ({ messages, label }) => {
  expect(await route({ messages, user: "u_42", attempts: 2 })).toBe(label);
});

const long = Array.from({ length: 2000 }, () => ["I was billed too much this month.", "It is refunded."]).flat();

it.each([
  [["Where is my package?"], "shipping"],
  [["Do you have any jobs for cooks?"], "other"],
  [["My package never came.", "Do you mean order 12?", "yes, that one"], "shipping"],
  [["The editor freezes when I save.", "On which laptop?", "the silver one"], "technical"],
  [["The editor freezes when I save.", "Restart it.", "no luck", "Reinstall it.", "same again"], "technical"],
])("routes a long conversation that ends with %j", async (end, label) => {
  expect(await route(chat(...long, ...end))).toBe(label);
});

it("lets the rest of the state, and the replies since, decide a question that is about them", async () => {
  const plan = choice("Which plan is the customer on?", { enterprise: null, free: null });
  for (const name of ["enterprise", "free"])
    expect(await route({ messages: chat("Where is my package?"), plan: name }, plan)).toBe(name);
  const solved = choice("Could the assistant help?", { solved: "It gave the answer", failed: "It could not help" });
  expect(await route(chat("When do you open?", "We open at nine."), solved)).toBe("solved");
  expect(await route(chat("When do you open?", "Sorry, I cannot help with that."), solved)).toBe("failed");
});

it("answers each question from the part of a mail that it is about", async () => {
  const input = WRAPPERS.Gmail("My parcel has not arrived.", "Please refund my invoice.");
  const questions = { team, refund: predicate("Does it mention a refund?"), html: predicate("Does it contain HTML?") };
  const { answers } = await model.decide({ input, questions });
  expect(mapValues(answers, outcomeOf)).toEqual({ team: "shipping", refund: true, html: true });
});

it("takes the topic of a mail that only chases a reply from its history", async () => {
  const chaser = "I am writing again because your colleague promised to call me on Friday.";
  expect(await outcome(WRAPPERS.Outlook(chaser, "I was charged twice for March."))).toBe("billing");
});

describe("a latest message that leaves the question open", () => {
  const [vague, parcel] = ["Could somebody from your side pick up the phone?", "My parcel has not arrived."];
  const decide = async (input, question = team) => {
    const { answers, warnings } = await model.decide({ input, questions: { question } });
    return [outcomeOf(answers.question), answers.question.confidence > 0.1 ? "sure" : "unsure", warnings.join()];
  };
  const DOUBT = expect.stringContaining("the rest points to another answer");

  it("is unsure where the history has an answer, in a mail or a chat", async () => {
    expect(await decide(WRAPPERS.Outlook(vague, parcel))).toEqual(["other", "unsure", DOUBT]);
    expect(await decide(markLatestTurn(chat(parcel, "We are looking.", vague)).input)).toEqual([
      "other",
      "unsure",
      DOUBT,
    ]);
  });

  it("takes the history's option where none fits it", async () => {
    const { other, ...options } = team.options;
    const mail = WRAPPERS.Gmail(vague, "You charged my card twice.");
    expect(await decide(mail, { ...team, options })).toEqual(["billing", "unsure", DOUBT]);
  });

  it("is sure where the history has none either, or the chat is closed", async () => {
    expect(await decide(WRAPPERS.Gmail("Are you hiring?", "Do you sponsor clubs?"))).toEqual(["other", "sure", ""]);
    const closed = markLatestTurn(chat(parcel, "It comes today.", "Thanks, that is all.")).input;
    expect(await decide(closed)).toEqual(["other", "sure", ""]);
  });

  it("is read with its signature", async () => {
    const phone = predicate("Does it give a phone number?");
    expect(await decide(WRAPPERS.Outlook(parcel, "Is it sent?"), phone)).toEqual([true, "sure", ""]);
    expect(await decide(WRAPPERS["plain reply"](parcel, "Is it sent?"), phone)).toEqual([false, "sure", ""]);
  });
});

it("reads every turn of a chat for a question about its earlier ones", async () => {
  const turns = chat("I want a refund.", "It is done.", "The app crashes.", "Restart it.", "Where is my package?");
  expect(await route(turns, predicate("Has the user asked for a refund at any point?"))).toBe(true);
});

it("reads all the markup when verbatim", async () => {
  const tokens = async (verbatim) =>
    (await model.decide({ input: bodies[0].input, questions: { team } }, { verbatim })).usage.inputTokens;
  expect(await tokens(true)).toBeGreaterThan(10 * (await tokens(false)));
});

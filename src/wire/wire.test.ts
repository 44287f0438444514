import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ask } from "../core/ask.js";
import { DecisionModelError, InvalidRequestError, RefusalError } from "../core/errors.js";
import { choice, predicate, score } from "../core/questions.js";
import { modelResult } from "../core/results.js";
import { scriptedModel } from "../entries/testing.js";
import { BadReply } from "./client.js";
import { decisionsClient } from "./decisions-client.js";
import { readDecisionsRequest } from "./decisions-server.js";
import { exchanges } from "./fixtures/arbitraries.js";
import { readError } from "./read-error.js";
import { errorReply } from "./respond.js";
import { systemOneClient } from "./systemone-client.js";
import { readSystemOneRequest } from "./systemone-server.js";

const overTheWire = (value, replacer?) => JSON.parse(JSON.stringify(value, replacer));
const twoDecimals = (_, value) => (typeof value === "number" ? Math.round(value * 100) / 100 : value);
const answered = async ({ request, reply }, script) => overTheWire(reply(await ask(scriptedModel(script), request)));

describe.each([
  ["System One", systemOneClient, readSystemOneRequest],
  ["Decisions", decisionsClient, readDecisionsRequest],
])("%s", (_, client, read) => {
  it("carries any request there, and its answers back", () => {
    fc.assert(
      fc.property(exchanges, ({ request, answers }) => {
        const incoming = read(overTheWire(client.writeRequest("m", request)));
        expect(JSON.stringify(incoming.request)).toBe(JSON.stringify(request));
        const usage = { inputTokens: 7, outputTokens: 3 };
        const reply = client.readReply(
          overTheWire(incoming.reply(modelResult("m-1", { answers, usage }))),
          request.questions,
        );
        expect(JSON.stringify(reply)).toBe(JSON.stringify({ model: "m-1", answers, usage, truncated: false }));
      }),
    );
  });

  it("accepts any answer after rounding to two decimals", () => {
    fc.assert(
      fc.property(exchanges, ({ request, answers }) => {
        const body = read(client.writeRequest("m", request)).reply(modelResult("m", { answers }));
        const reply = client.readReply(overTheWire(body, twoDecimals), request.questions);
        const picks = (all) => Object.values(all).map((answer) => answer.choice);
        expect(picks(reply.answers)).toEqual(picks(answers));
      }),
    );
  });

  it("meets any JSON at all with its own error, in both directions", () => {
    const questions = { a: choice("Which?", { x: null, y: null }) };
    const junk = fc.jsonValue({ maxDepth: 2 });
    const entry = fc.record({ type: fc.constantFrom("choice", "score", "noul", "predicate"), name: fc.constant("a") });
    const members = ["criteria", "choices", "levels", "instructions", "choice", "probabilities"];
    const filled = fc.tuple(entry, fc.dictionary(fc.constantFrom(...members), junk)).map(([a, b]) => ({ ...a, ...b }));
    const holder = fc.oneof(
      junk,
      filled.map((one) => [one]),
      filled.map((a) => ({ a })),
    );
    fc.assert(
      fc.property(holder, fc.oneof(junk, fc.constant("text")), (held, input) => {
        expect(() => client.readReply({ answers: held }, questions)).toThrow(BadReply);
        try {
          read({ state: input, input, questions: held });
        } catch (error) {
          expect(error).toBeInstanceOf(InvalidRequestError);
        }
      }),
      { numRuns: 500 },
    );
  });
});

describe("asking on the Decisions wire", () => {
  const inputOf = (input, options?) => decisionsClient.writeRequest("m", { input, questions: {} }, options).input;
  const nested = (depth) => (depth === 0 ? 1 : { a: nested(depth - 1) });

  it("sends JSON as a JSON part of one user message", () => {
    expect(inputOf({ bed: 4 })).toEqual([{ role: "user", content: [{ type: "input_json", data: { bed: 4 } }] }]);
  });

  it.each([
    ["an array of strings", ["a", "b"]],
    ["more than 32 levels", nested(33)],
    ["more than 10,000 values", { list: Array(10_000).fill(0) }],
    ["more than 256 KiB", { text: "é".repeat(140_000) }],
  ])("sends %s as text, which a JSON part cannot hold", (_, input) => {
    expect(inputOf(input)).toBe(JSON.stringify(input));
  });

  it("puts a predicate's two sides under its instructions", () => {
    const questions = { a: predicate("Done?", { true: "All steps ran", false: "One is open" }) };
    expect(decisionsClient.writeRequest("m", { input: "x", questions }).questions[0].instructions).toBe(
      "Done?\n\nCriteria for true:\nAll steps ran\n\nCriteria for false:\nOne is open",
    );
  });

  it("can leave the names out, and then refuses a named answer", () => {
    const questions = { a: predicate("Done?") };
    const sent = overTheWire(decisionsClient.writeRequest("m", { input: "x", questions }, { unnamed: true }));
    expect(sent.questions).toEqual([{ type: "predicate", instructions: "Done?" }]);
    const read = (name) =>
      decisionsClient.readReply({ answers: [{ type: "predicate", name, probability: 1 }] }, questions, {
        unnamed: true,
      });
    expect(read(null).answers.a.probability).toBe(1);
    expect(() => read("a")).toThrow(/named "a" to a question that has no name/);
  });
});

describe("answering on the Decisions wire", () => {
  const yesNo = { type: "predicate", instructions: "Broken?" };

  it("keeps unnamed and same-named questions apart, by position", async () => {
    const incoming = readDecisionsRequest({
      input: "x",
      questions: [yesNo, { ...yesNo, name: "q1" }, { ...yesNo, name: "q1" }],
    });
    const script = Object.fromEntries(Object.keys(incoming.request.questions).map((key, index) => [key, index / 10]));
    expect((await answered(incoming, script)).answers).toEqual([
      { type: "predicate", name: null, probability: 0 },
      { type: "predicate", name: "q1", probability: 0.1 },
      { type: "predicate", name: "q1", probability: 0.2 },
    ]);
  });

  it('tells true from "true", and keeps the order of the choices', async () => {
    const choices = [true, "10", "true", "2"].map((value) => ({ value }));
    const incoming = readDecisionsRequest({
      input: "x",
      questions: [{ type: "choice", instructions: "Which?", choices }],
    });
    const [answer] = (await answered(incoming, { "*": "true (boolean)" })).answers;
    expect(answer.choice).toBe(true);
    expect(answer.probabilities).toEqual(choices.map(({ value }, index) => ({ value, probability: index ? 0 : 1 })));
  });

  it("joins a level's label and description, and replies with the label", async () => {
    const levels = [
      { label: "0", description: "calm" },
      { label: "high", description: "shouting" },
    ];
    const incoming = readDecisionsRequest({
      input: "x",
      questions: [{ type: "score", instructions: "Mood?", levels }],
    });
    expect(incoming.request.questions.q1).toEqual(score("Mood?", ["calm", "high: shouting"]));
    expect((await answered(incoming, { "*": 1 })).answers[0].probabilities[1]).toEqual({
      value: 1,
      label: "high",
      probability: 1,
    });
  });

  it("reads one user message as its text, and a conversation as JSON", () => {
    const inputOf = (input) => readDecisionsRequest({ input, questions: [yesNo] }).request.input;
    const user = { role: "user", content: [{ type: "input_text", text: "Go." }] };
    const conversation = [user, { type: "function_call_output", call_id: "c", output: "ok" }];
    expect(inputOf([user])).toBe("Go.");
    expect(inputOf(conversation)).toEqual(conversation);
  });

  it("gives a refusal its place among the answers", async () => {
    const incoming = readDecisionsRequest({ input: "x", questions: [yesNo, yesNo] });
    expect((await answered(incoming, { q1: { type: "refusal" }, q2: 1 })).answers[0]).toEqual({
      type: "refusal",
      name: null,
    });
  });

  it.each([
    [{ input: { a: 1 }, questions: [yesNo] }, "input"],
    [{ input: [{ role: "user", content: [{ type: "input_image" }] }], questions: [yesNo] }, "input[0].content[0]"],
    [{ input: "x", questions: [] }, "questions"],
    [
      { input: "x", questions: [{ type: "choice", choices: [{ value: "a" }, { value: "a" }] }] },
      "questions[0].choices[1].value",
    ],
  ])("names the member that is wrong in %j", (body, param) => {
    expect(() => readDecisionsRequest(body)).toThrow(expect.objectContaining({ param }));
  });
});

describe("answering on the System One wire", () => {
  it("reads structured wording as JSON text, and repeats it in the legend", async () => {
    const questions = {
      done: { type: "noul", instructions: null, criteria: { true: "No step is open", false: null } },
      left: { type: "score", instructions: { ask: "How much?" }, criteria: ["None", { means: "Some" }] },
    };
    const incoming = readSystemOneRequest({ state: ["a"], questions });
    expect(incoming.request.questions).toEqual({
      done: predicate("Is this true of the input?", { true: "No step is open" }),
      left: score('{"ask":"How much?"}', ["None", '{"means":"Some"}']),
    });
    expect((await answered(incoming, { "*": 1 })).answers.left.legend).toEqual({ 0: "None", 1: { means: "Some" } });
  });

  it("answers a scale of one level without a model", async () => {
    const incoming = readSystemOneRequest({ state: "x", questions: { only: { type: "score", criteria: ["All"] } } });
    expect((await answered(incoming, new Error("asked"))).answers.only).toEqual({
      type: "score",
      score: 0,
      confidence: 1,
      legend: { 0: "All" },
      probabilities: { 0: 1 },
    });
  });

  it("fails the call on a refusal, which the wire cannot spell", async () => {
    const incoming = readSystemOneRequest({ state: "x", questions: { a: { type: "noul", instructions: "Ill?" } } });
    await expect(answered(incoming, { a: { type: "refusal" } })).rejects.toThrow(RefusalError);
  });

  it("refuses a question about an image", () => {
    expect(() => readSystemOneRequest({ state: "x", questions: { a: { type: "box" } } })).toThrow(/is for images/);
  });
});

it("writes each wire's own error shape, which the reader understands", () => {
  const spent = new DecisionModelError("no credit", { kind: "quota", retryAfterMs: 1500 });
  expect(errorReply("systemone", spent)).toEqual({
    status: 402,
    headers: { "retry-after": "2", "retry-after-ms": "1500" },
    body: { detail: { error_type: "billing_error", message: "no credit" } },
  });
  const { status, body } = errorReply("decisions", spent);
  expect([status, readError(body)]).toEqual([
    429,
    { message: "no credit", codes: ["insufficient_quota", "insufficient_quota"] },
  ]);
});

import { createOpenAI } from "@ai-sdk/openai";
import { createTypeSafeAi } from "@ai-sdk/typesafe-ai";
import * as typesafe from "@typesafe-ai/sdk";
import { APICallError, experimental_decide as decide } from "ai";
import OpenAI from "openai";
import { describe, expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { run, script } from "../../test/run.js";
import { DecisionModelError } from "../core/errors.js";
import { scriptedModel } from "../entries/testing.js";
import { BODIES, testServer, URGENT } from "./fixtures/servers.js";

const mixed = () => scriptedModel({ urgent: 0.9, team: { refund: 2 / 3, other: 1 / 3 }, mood: [0.1, 0.7, 0.2] });
const failing = (kind, details) => scriptedModel(new DecisionModelError("it went wrong", { kind, ...details }));
const offers = new Map([["triage", scriptedModel(undefined, { id: "learned" })]]);

describe("@typesafe-ai/sdk", () => {
  async function connect(options, apiKey = "anything") {
    const { url } = await testServer(options);
    return new typesafe.TypeSafeClient({ baseURL: url, apiKey, retry: { maxRetries: 0 } });
  }

  it("gets all three kinds of answer", async () => {
    const client = await connect({ model: mixed() });
    const questions = {
      urgent: typesafe.noul("Is it urgent?"),
      team: typesafe.choice("Which team?", { refund: "Wants money back", other: null }),
      mood: typesafe.score("How upset?", ["calm", "annoyed", "furious"]),
    };
    const { data, requestId } = await client.systemOne({ state: { text: "x".repeat(5000) }, questions }).withResponse();
    expect(requestId).toMatch(/^[\w-]{8,}$/);
    expect(data).toMatchObject({
      model: "scripted",
      answers: {
        urgent: { type: "noul", noul: 0.9 },
        team: { choice: "refund", probabilities: { other: 1 / 3 } },
        mood: { score: expect.closeTo(1.1), legend: { 2: "furious" }, probabilities: { 1: 0.7 } },
      },
    });
  });

  it("may leave instructions out, and send JSON criteria, one option or any name", async () => {
    const client = await connect({ model: scriptedModel() });
    const questions = {
      sides: { type: "noul", criteria: { true: { means: "today" } } },
      ["__proto__"]: { type: "choice", criteria: { only: ["a", "b"] } },
      gaps: { type: "score", instructions: { ask: "how bad" }, criteria: [null, { level: "bad" }] },
    };
    const { answers } = await client.systemOne({ state: ["a", "b"], questions });
    expect(Object.entries(answers)).toMatchObject([
      ["sides", { noul: 0.5 }],
      ["__proto__", { choice: "only", confidence: 1 }],
      ["gaps", { legend: { 1: { level: "bad" } } }],
    ]);
  });

  it("lists the models", async () => {
    const models = await (await connect({ offers })).models.list();
    expect(models.map((model) => model.name)).toEqual(["scripted", "triage"]);
  });

  it.each([
    ["a wrong token", { tokens: ["secret"] }, {}, typesafe.AuthenticationError, "the token is wrong"],
    ["an empty text", {}, { state: " " }, typesafe.BadRequestError, "input is empty"],
    ["a box", {}, { questions: { at: typesafe.box("Where?") } }, typesafe.UnprocessableEntityError, "images"],
    ["a rate limit", { model: failing("rate_limit") }, {}, typesafe.RateLimitError, "it went wrong"],
    ["a failed model", { model: failing("server") }, {}, typesafe.InternalServerError, "it went wrong"],
    ["a refusal", { model: scriptedModel({ "*": { type: "refusal" } }) }, {}, typesafe.APIError, "refused"],
    ["too much text", {}, { state: "x".repeat(5e6) }, typesafe.APIError, "4 MiB"],
  ])("throws its own error for %s", async (_, options, change, type, message) => {
    const error = await (await connect(options)).systemOne({ ...BODIES.systemone, ...change }).catch((e) => e);
    expect(error).toBeInstanceOf(type);
    expect(error.message).toContain(message);
  });
});

describe("openai", () => {
  async function connect(options, maxRetries = 0) {
    return new OpenAI({ baseURL: `${(await testServer(options)).url}/v1`, apiKey: "anything", maxRetries });
  }

  it("gets answers in order, to messages and to unnamed, same-named and boolean questions", async () => {
    const model = scriptedModel({ same: 0.9, q2: { type: "refusal" }, q3: "false", q4: [0.25, 0.75] });
    const reply = await (await connect({ model })).decisions.create({
      model: "gpt-6-luna",
      input: [
        { role: "system", content: "Tickets follow." },
        { role: "user", content: [{ type: "input_text", text: "The pump is dead." }] },
      ],
      questions: [
        { ...URGENT, name: "same" },
        { ...URGENT, name: "same" },
        { type: "choice", instructions: "Does it work?", choices: [{ value: true }, { value: false }] },
        { type: "score", instructions: "How bad?", levels: [{ label: "fine" }, { label: "bad", description: "Lost" }] },
      ],
    });
    expect(reply._request_id).toMatch(/^[\w-]{8,}$/);
    expect(reply.answers).toMatchObject([
      { name: "same", probability: 0.9 },
      { name: "same", type: "refusal" },
      { name: null, choice: false },
      { score: 0.75, probabilities: [{ label: "fine" }, { label: "bad" }] },
    ]);
  });

  it("lists the models", async () => {
    const { data } = await (await connect({ offers })).models.list();
    expect(data.map((model) => model.id)).toEqual(["scripted", "triage"]);
  });

  it.each([
    ["a wrong token", { tokens: ["secret"] }, {}, OpenAI.AuthenticationError, { code: "invalid_api_key" }],
    [
      "no choices",
      {},
      { questions: [{ ...URGENT, type: "choice" }] },
      OpenAI.BadRequestError,
      { param: "questions[0].choices" },
    ],
    ["a rate limit", { model: failing("rate_limit") }, {}, OpenAI.RateLimitError, { code: "rate_limit_exceeded" }],
    ["a timeout", { model: failing("timeout") }, {}, OpenAI.InternalServerError, { status: 504 }],
    ["too much text", {}, { input: "x".repeat(5e6) }, OpenAI.APIError, { status: 413, type: "invalid_request_error" }],
  ])("throws its own error for %s", async (_, options, change, type, members) => {
    const error = await (await connect(options)).decisions.create({ ...BODIES.decisions, ...change }).catch((e) => e);
    expect(error).toBeInstanceOf(type);
    expect(error).toMatchObject(members);
  });

  it("does not repeat a call whose quota is spent", async () => {
    const model = failing("quota");
    const call = (await connect({ model }, 2)).decisions.create(BODIES.decisions);
    await expect(call).rejects.toMatchObject({ code: "insufficient_quota" });
    expect(model.calls).toHaveLength(1);
  });
});

describe.each([
  ["@ai-sdk/typesafe-ai", createTypeSafeAi],
  ["@ai-sdk/openai", createOpenAI],
])("ai with %s", (_, createProvider) => {
  const questions = {
    urgent: { type: "boolean", instructions: "Is it urgent?", criteria: { true: "Today", false: "Later" } },
    team: { type: "choice", instructions: "Which team?", criteria: { refund: "Wants money back", other: null } },
    mood: { type: "score", instructions: "How upset?", criteria: ["calm", "annoyed", "furious"] },
  };
  async function ask(options, state) {
    const provider = createProvider({ baseURL: `${(await testServer(options)).url}/v1`, apiKey: "anything" });
    return decide({ model: provider.decisionModel("any"), state, questions, maxRetries: 0 });
  }

  it.each(["The pump is dead.", { subject: "The pump is dead." }])("gets answers about %j", async (state) => {
    const model = mixed();
    expect((await ask({ model }, state)).answers).toMatchObject({
      urgent: { probability: 0.9 },
      team: { choice: "refund" },
      mood: { score: expect.closeTo(1.1) },
    });
    expect(model.calls[0]).toMatchObject({ input: state, questions: { mood: { levels: questions.mood.criteria } } });
  });

  it("throws its own error, with the server's message", async () => {
    const error = await ask({ model: failing("rate_limit") }, "text").catch((e) => e);
    expect(APICallError.isInstance(error)).toBe(true);
    expect(error).toMatchObject({
      statusCode: 429,
      isRetryable: true,
      message: expect.stringContaining("it went wrong"),
    });
  });
});

describe("the manual", () => {
  const example = (phrase, url) => docExample("docs/reference/server.md", phrase).replace("http://127.0.0.1:7750", url);

  it.each(["new TypeSafeClient", "new OpenAI", "createTypeSafeAi"])("calls the server with %s", async (phrase) => {
    const { url } = await testServer();
    expect(await script(example(phrase, url))).toMatchObject({ code: 0, stdout: "0.87\n" });
  });

  it("calls the server with curl", async ({ skip }) => {
    const { code, stdout } = await run("sh", ["-c", example("curl", (await testServer()).url)]);
    skip(code === 127, "curl is not installed");
    expect(JSON.parse(stdout).answers).toEqual([{ type: "predicate", name: null, probability: 0.87 }]);
  });
});

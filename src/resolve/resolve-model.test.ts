import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { learn } from "../api/learn.js";
import { choice, choose, decide, label, predicate, probabilityOf, rate, withRetry } from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { divertedFetch, failureOf, fakeEndpoint, ownHome, setVariables } from "../models/hosted/fixtures/servers.js";
import { localModel } from "../models/local/index.js";
import { ENTAILMENT } from "../models/local/recipes.js";
import { changeSettings } from "../settings/edit.js";
import { settingsFile } from "../settings/files.js";
import { describeModel } from "./describe-model.js";
import { resolveModel } from "./resolve-model.js";

const request = { input: "text", questions: { a: predicate("Is it?") } };
const BOX = "https://box.test/v1/decisions";

describe("which model answers", () => {
  it.each([
    [{}, "local"],
    [{ decisions: { timeout_seconds: 5 } }, "local"],
    [{ decisions: { provider: "typesafe" } }, "typesafe/jev-latest"],
    [{ decisions: { api_key_env: "MINE" } }, "openai/gpt-6-luna"],
    [{ decisions: { provider: "openai", model: "gpt-7" } }, "openai/gpt-7"],
    [{ decisions: { endpoint: "https://api.openai.com/v1/decisions" } }, "openai/gpt-6-luna"],
    [{ decisions: { endpoint: BOX, model: "m" } }, "box.test/m"],
    [{ model: "local", decisions: { model: "left-behind" } }, "local"],
    [{ model: "local", decisions: { provider: "typesafe" } }, "local"],
  ])("under %j is %s, whatever keys lie in the environment", (settings, id) => {
    ownHome(settings);
    setVariables({ OPENAI_API_KEY: "k", TYPESAFE_API_KEY: "k" });
    expect(describeModel().id).toBe(id);
  });

  it.each([
    [{ model: "served" }, /:1: "decisions.model" has no provider or endpoint\n/],
    [{ endpoint: BOX }, /:1: an endpoint of your own needs a "model"\n/],
  ])("is none, and nothing is sent, under the incomplete section %j", async (decisions, message) => {
    ownHome({ decisions });
    setVariables({ OPENAI_API_KEY: "k" });
    const send = divertedFetch(await fakeEndpoint());
    await expect(decide({ ...request, fetch: send })).rejects.toThrow(message);
    expect(send.urls).toEqual([]);
  });

  it("is the argument's, else SAYSO_MODEL's, else the settings'", () => {
    ownHome({ model: "ollama/third" });
    expect(describeModel()).toMatchObject({ id: "ollama/third", why: `"model" in ${settingsFile()} names it` });
    setVariables({ SAYSO_MODEL: "ollama/second" });
    expect([describeModel().id, describeModel({ model: "ollama/first" }).id]).toEqual([
      "ollama/second",
      "ollama/first",
    ]);
  });

  it("has the settings' fallback only when the settings chose it", () => {
    ownHome({ fallback: "openai/gpt-6-luna" });
    expect([describeModel().fallback.id, describeModel({ model: "local" }).fallback]).toEqual([
      "openai/gpt-6-luna",
      undefined,
    ]);
  });

  it("is found from the settings' folder when they name a path, and from the working folder otherwise", () => {
    const home = ownHome({ model: "a.sayso.json", fallback: "local/./reader" });
    expect(describeModel()).toMatchObject({
      id: join(home, "a.sayso.json"),
      fallback: { id: `local/${join(home, "reader")}` },
    });
    expect(describeModel({ model: "a.sayso.json" }).id).toBe(resolve("a.sayso.json"));
  });

  it("takes the section's endpoint for a spec only if the section names that provider", () => {
    ownHome({ decisions: { provider: "vllm", endpoint: BOX, model: "m" } });
    expect(describeModel({ model: "vllm/other" }).endpoint).toBe(BOX);
    ownHome({ decisions: { endpoint: BOX, model: "m", api_key: "the-boxes" } });
    expect(describeModel({ model: "openai/gpt-6-luna" })).toMatchObject({
      endpoint: "https://api.openai.com/v1/decisions",
      problem: expect.stringMatching(/^no key/),
    });
  });

  it.each([
    ["typesafe", /Write "typesafe\/jev-latest"/],
    ["gpt-6-luna", /Did you mean "openai\/gpt-6-luna"/],
    ["models/triage.json", /\.sayso\.json file/],
    ["https://me:secret@box.test", /^the model is a URL/],
    ["", /names no model/],
    [{}, /neither a spec nor a DecisionModel/],
  ])("is never %j", async (model, message) => {
    await expect(resolveModel({ model })).rejects.toThrow(message);
  });
});

describe("a resolved model", () => {
  it("starts without its key, unless that is required at once", async () => {
    ownHome({ decisions: { provider: "typesafe" } });
    expect((await resolveModel()).id).toBe("typesafe/jev-latest");
    await expect(resolveModel({ requireKey: true })).rejects.toThrow(/Set TYPESAFE_API_KEY/);
  });

  it("sends a stored key to its own origin, and to no endpoint that is typed in later", async () => {
    const [first, second] = [await fakeEndpoint(), await fakeEndpoint()];
    ownHome({ decisions: { endpoint: first.endpoints.decisions, model: "m" } });
    await changeSettings({ "decisions.api_key": "the-firsts" });
    await decide(request);
    writeFileSync(settingsFile(), JSON.stringify({ decisions: { endpoint: second.endpoints.decisions, model: "m" } }));
    await decide(request);
    expect([first, second].map(({ requests }) => requests[0].headers.authorization)).toEqual([
      "Bearer the-firsts",
      undefined,
    ]);
  });

  it("makes one attempt unless retries are asked for, and then falls back", async () => {
    const fake = await fakeEndpoint({ respond: () => ({ status: 503, headers: { "retry-after": "0" } }) });
    ownHome({ decisions: { endpoint: fake.endpoints.decisions, model: "m" } });
    await failureOf(decide(request));
    expect(fake.requests).toHaveLength(1);
    const model = await resolveModel({ retry: { attempts: 3 }, fallback: scriptedModel() });
    expect([(await model.decide(request)).sources.a.model, fake.requests.length]).toEqual(["scripted", 4]);
  });

  it("describes the very request that it would send", async () => {
    ownHome();
    const described = describeModel({ model: "typesafe/jev-latest" });
    setVariables({ TYPESAFE_API_KEY: "k" });
    const fake = await fakeEndpoint();
    const send = divertedFetch(fake);
    const { usage } = await decide({ ...request, model: "typesafe/jev-latest", fetch: send });
    expect(described.requests(request)).toEqual([{ url: send.urls[0], body: fake.requests[0].body }]);
    expect(usage.cost).toBe(usage.inputTokens * described.pricePerToken);
  });

  it("uses the caller's fetch inside wrappers too", async () => {
    const [named, diverted] = [await fakeEndpoint(), await fakeEndpoint()];
    ownHome({ decisions: { provider: "vllm", endpoint: named.endpoints.systemone, model: "m" } });
    await decide({ ...request, model: withRetry("vllm/m"), fetch: divertedFetch(diverted) });
    expect([named.requests.length, diverted.requests.length]).toEqual([0, 1]);
  });

  it("is a cascade, with the settings' audit, when a learned file has a fallback", async () => {
    const fake = await fakeEndpoint({ script: { topic: "cooking", a: 1 } });
    const decisions = { provider: "vllm", endpoint: fake.endpoints.systemone, model: "m" };
    const home = ownHome({ model: "topic.sayso.json", fallback: "vllm/m", audit: 1, decisions });
    const topic = choice("What is it about?", { cooking: null, football: null });
    const texts = { cooking: "Simmer the onions.", football: "The striker scored." };
    const rows = Object.entries(texts).flatMap(([label, text]) =>
      Array.from({ length: 40 }, (_, number) => ({ input: `${text} Note ${number}.`, label })),
    );
    await learn({ rows, questions: { topic }, maxError: 0.3, reader: false, out: join(home, "topic.sayso.json") });
    const { sources } = await decide({ input: rows[0].input, questions: { topic, ...request.questions } });
    expect(sources).toMatchObject({
      topic: { model: "topic.sayso.json", certified: true, audit: { model: "m", agrees: true } },
      a: { model: "m" },
    });
  });

  it("answers by the recipe that is given, where `local` is first or the fallback", async () => {
    ownHome();
    const answers = async (model) => (await model.decide(request)).answers;
    const failing = { id: "failing", decide: () => Promise.reject(new Error("down")) };
    const expected = await answers(localModel({ recipe: ENTAILMENT }));
    expect(await answers(await resolveModel({ recipe: ENTAILMENT }))).toEqual(expected);
    expect(await answers(await resolveModel({ model: failing, fallback: "local", recipe: ENTAILMENT }))).toEqual(
      expected,
    );
    expect(await answers(await resolveModel())).not.toEqual(expected);
  });

  it("is journalled when the settings say so, whoever made it", async () => {
    ownHome({ journal: true });
    const { id } = await decide({ ...request, model: scriptedModel({ a: 0.9 }) });
    expect((await label(id, true)).correct).toBe(true);
  });
});

it("has a shortcut for each kind of question", async () => {
  const model = scriptedModel([{ answer: { post: 0.8, rest: 0.2 } }, { answer: 0.3 }, { answer: [0.25, 0.75] }]);
  expect(await choose("text", "Which?", { post: null, rest: null }, { model, catchAll: "rest" })).toMatchObject({
    choice: "post",
    confidence: 0.6,
  });
  expect(await probabilityOf("text", "Is it?", { model })).toBe(0.3);
  expect(await rate("text", "How?", ["low", "high"], { model })).toMatchObject({ score: 0.75, confidence: 0.5 });
  expect(model.calls[0].questions.answer.catchAll).toBe("rest");
});

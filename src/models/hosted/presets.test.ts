import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, it } from "vitest";
import { choice, decide, hostedModel, predicate, probabilityOf, score } from "../../entries/index.js";
import { commandCodeModel } from "../../resolve/hosted.js";
import { exchanges } from "../../wire/fixtures/arbitraries.js";
import { divertedFetch, failureOf, fakeEndpoint, ownHome, setVariables } from "./fixtures/servers.js";

const many = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`n${index}`, value]));
let home = "";
beforeEach(() => {
  home = ownHome();
});

async function sent(model, questions = { a: predicate("Is it?") }, options = {}) {
  const fake = await fakeEndpoint(options);
  const send = divertedFetch(fake);
  const result = await decide({ input: "text", questions, model, fetch: send }).catch((error) => error);
  return { result, urls: send.urls, requests: fake.requests, ...fake.requests[0] };
}

describe("a preset", () => {
  it.each([
    ["typesafe/jev-latest", "TYPESAFE_API_KEY", "https://api.typesafe.ai/v1/systemone"],
    ["typesafe/jev-preview", "TYPESAFE_AI_API_KEY", "https://api.typesafe.ai/v1/systemone"],
    ["OpenAI/gpt-6-luna", "OPENAI_API_KEY", "https://api.openai.com/v1/decisions"],
    ["openrouter/~typesafe/jev-latest", "OPENROUTER_API_KEY", "https://openrouter.ai/api/v1/systemone"],
    ["vercel/typesafe-ai/jev", "AI_GATEWAY_API_KEY", "https://ai-gateway.vercel.sh/typesafe/v1/systemone"],
    ["commandcode/typesafe/jev", "CMD_API_KEY", "https://api.commandcode.ai/provider/v1/systemone"],
    ["command-code/typesafe/jev", "COMMAND_CODE_API_KEY", "https://api.commandcode.ai/provider/v1/systemone"],
    [
      "cloudflare/clef",
      "CLOUDFLARE_API_TOKEN",
      "https://api.cloudflare.com/client/v4/accounts/a1/ai/run/@cf/cloudflare/clef",
    ],
  ])("sends %s with the key in %s", async (spec, variable, url) => {
    setVariables({ [variable]: " the-key\n", CLOUDFLARE_ACCOUNT_ID: "a1" });
    const { result, urls, headers, body } = await sent(spec);
    expect(result.answers.a.probability).toBe(0.5);
    expect([urls, headers.authorization, body.model]).toEqual([[url], "Bearer the-key", spec.replace(/^.*?\//, "")]);
  });

  it.each([
    ["llama.cpp/any", "http://127.0.0.1:9931/v1/systemone"],
    ["ollama/nimble", "http://localhost:11434/v1/systemone"],
    ["vllm/org/model", "http://localhost:8000/v1/systemone"],
  ])("asks %s without a key", async (spec, url) => {
    setVariables({ OPENAI_API_KEY: "another-key" });
    const { urls, headers } = await sent(spec);
    expect([urls, headers.authorization]).toEqual([[url], undefined]);
  });

  it("wraps and unwraps Jev at Cloudflare, under names that it accepts", async () => {
    setVariables({ CLOUDFLARE_API_TOKEN: "k", CLOUDFLARE_ACCOUNT_ID: "a1" });
    const answers = { q1_: { type: "noul", noul: 0.2 }, q1: { type: "noul", noul: 0.7 } };
    const respond = () => ({ body: { success: true, result: { state: "Completed", result: { answers } } } });
    const { result, urls, body } = await sent(
      "cloudflare/typesafe/jev",
      { "is it?": predicate("A?"), q1: predicate("B?") },
      { respond },
    );
    expect(urls).toEqual(["https://api.cloudflare.com/client/v4/accounts/a1/ai/run"]);
    const questions = { q1_: { type: "noul", instructions: "A?" }, q1: { type: "noul", instructions: "B?" } };
    expect(body).toEqual({ model: "typesafe/jev", input: { state: "text", questions } });
    expect(result.answers).toMatchObject({ "is it?": { probability: 0.2 }, q1: { probability: 0.7 } });
  });

  it("gives OpenRouter both sides of a predicate", async () => {
    setVariables({ OPENROUTER_API_KEY: "k" });
    const { body } = await sent("openrouter/typesafe/jev-1.14", { a: predicate("Late?", { true: "Past its date" }) });
    expect(body.questions.a.criteria).toEqual({ true: "Past its date", false: "Anything else" });
  });

  it.each([
    [
      "typesafe/jev-latest",
      /no key for https:.*\nSet TYPESAFE_API_KEY, or name another variable with "api_key_env" in .*config.jsonc/,
    ],
    ["commandcode/typesafe/jev", /Set CMD_API_KEY, run `cmd login`/],
    ["cloudflare/clef", /Set CLOUDFLARE_ACCOUNT_ID/],
  ])("says what %s lacks, and sends nothing", async (spec, message) => {
    const { result, urls } = await sent(spec);
    expect(result).toMatchObject({ kind: "auth", uncertain: false, message: expect.stringMatching(message) });
    expect(urls).toEqual([]);
  });

  it.each(["two words", "line\nbreak", "“curly”"])("refuses the malformed key %j without showing it", async (key) => {
    setVariables({ TYPESAFE_API_KEY: key });
    const { result, urls } = await sent("typesafe/jev-latest");
    expect(result.message).toMatch(/^the key in TYPESAFE_API_KEY is malformed/);
    expect([result.stack.includes(key), result.cause, urls]).toEqual([false, undefined, []]);
  });
});

it("says that a hosted model is not local, and its price, before it is asked", () => {
  expect(hostedModel({ provider: "typesafe" }).info).toEqual({ local: false, pricePerToken: 0.042 / 1e6 });
  expect(hostedModel({ provider: "ollama", fetch }).info).toEqual({ local: false });
});

it("checks a request that a program hands straight to a hosted model", async () => {
  const send = divertedFetch(await fakeEndpoint());
  const error = await failureOf(
    hostedModel({ provider: "ollama", fetch: send }).decide({ input: "text", questions: {} }),
  );
  expect([error.name, send.urls]).toEqual(["InvalidRequestError", []]);
});

describe("a host's limits", () => {
  beforeEach(() => setVariables({ CMD_API_KEY: "k" }));

  it("split too many questions over calls", async () => {
    const questions = many(45, predicate("Is it?"));
    const { result, requests } = await sent("commandcode/typesafe/jev", questions, { script: { n44: 1, "*": 0 } });
    expect(requests.map(({ body }) => Object.keys(body.questions).length)).toEqual([20, 20, 5]);
    expect(Object.keys(result.answers)).toEqual(Object.keys(questions));
    expect([result.answers.n44.probability, result.raw.length]).toEqual([1, 3]);
    expect(result.usage.inputTokens).toBe(result.raw.reduce((sum, { usage }) => sum + usage.input_tokens, 0));
  });

  it.each([
    ["n0", false],
    ["n20", true],
  ])("make a 400 for the part with %s uncertain: %s", async (name, uncertain) => {
    const respond = ({ body }) => (name in body.questions ? { status: 400 } : undefined);
    const { result } = await sent("commandcode/typesafe/jev", many(45, predicate("Is it?")), { respond });
    expect(result).toMatchObject({ status: 400, uncertain });
  });

  it.each([
    [choice("Which?", many(27, null)), 'question "big" has 27 options, over the limit of 26'],
    [score("How?", Object.keys(many(11, null))), 'question "big" has 11 levels, over the limit of 10'],
  ])("refuse a question that is too large before anything is sent", async (big, message) => {
    const { result, urls } = await sent("ollama/nimble", { ...many(64, predicate("Is it?")), big });
    expect(result).toMatchObject({
      kind: "invalid_request",
      uncertain: false,
      message: expect.stringContaining(message),
    });
    expect(urls).toEqual([]);
  });
});

describe("an endpoint of the user's own", () => {
  const keySentBy = async (modelAt) => {
    const fake = await fakeEndpoint();
    await probabilityOf("text", "Is it?", { model: modelAt(fake) });
    return fake.requests[0].headers.authorization;
  };

  it("gets a key only when one is named for it", async () => {
    setVariables({ OPENAI_API_KEY: "the-presets", MINE: "mine" });
    const own = (options) => (fake) => hostedModel({ endpoint: fake.endpoints.decisions, model: "m", ...options });
    expect(await keySentBy(own({}))).toBeUndefined();
    expect(await keySentBy(own({ provider: "openai" }))).toBeUndefined();
    expect(await keySentBy(own({ apiKeyEnv: "MINE" }))).toBe("Bearer mine");
    expect((await failureOf(keySentBy(own({ apiKeyEnv: "UNSET" })))).message).toMatch(/Set UNSET/);
    expect((await failureOf(keySentBy(own({ apiKeyEnv: "ts_4kQ9zPw2" })))).message).not.toContain("4kQ9");
  });

  it("is asked on the wire that is named, whatever its path says", async () => {
    const fake = await fakeEndpoint();
    const model = hostedModel({ endpoint: fake.endpoints.decisions, wire: "systemone", model: "m" });
    await failureOf(probabilityOf("text", "Is it?", { model }));
    expect(fake.requests[0].body.state).toBe("text");
  });

  it.each([
    [{ endpoint: "https://example.test/v1" }, /needs a "model"/],
    [{ endpoint: "example.test/v1", model: "m" }, /absolute/],
    [{ endpoint: "ftp://example.test/v1", model: "m" }, /absolute/],
    [{ endpoint: "https://example.test/v1?", model: "m" }, /has a query\n/],
    [{ endpoint: "https://example.test/v1#top", model: "m" }, /has a fragment/],
    [{ endpoint: "https://me:pw@example.test/v1", model: "m" }, /has a user part/],
    [{ endpoint: undefined, model: "m", apiKey: "the-boxes" }, /endpoint of hostedModel\(\) is undefined/],
    [{ timeoutSeconds: 0 }, /from 1 to 600/],
    [{ timeoutSeconds: 601 }, /from 1 to 600/],
    [{ api_key: "k" }, /Did you mean "apiKey"/],
  ])("is refused as %j", (options, message) => {
    expect(() => hostedModel(options)).toThrow(message);
  });

  it("gets Command Code's key as its API root, and needs none on loopback", async () => {
    const atRoot = (fake) => commandCodeModel({ apiRoot: `${fake.url}/` });
    expect(await keySentBy(atRoot)).toBeUndefined();
    mkdirSync(join(home, ".commandcode"));
    writeFileSync(
      join(home, ".commandcode/auth.json"),
      JSON.stringify({ apiKey: "logged-in", other: { apiKey: "no" } }),
    );
    expect(await keySentBy(atRoot)).toBe("Bearer logged-in");
    setVariables({ COMMAND_CODE_API_KEY: "second", CMD_API_KEY: " " });
    expect(await keySentBy(atRoot)).toBe("Bearer second");
  });
});

it.each(["systemone", "decisions"])(
  "keeps any name whole on the %s wire, and sends only valid Unicode",
  async (wire) => {
    let expected = [];
    const script = ({ questions }) =>
      Object.fromEntries(
        Object.entries(questions).map(([name, { options }], index) => {
          const answer = expected[index];
          return [
            name,
            options
              ? Object.fromEntries(
                  Object.keys(options).map((option, at) => [option, Object.values(answer.probabilities)[at]]),
                )
              : answer,
          ];
        }),
      );
    const fake = await fakeEndpoint({ script });
    const model = hostedModel({ endpoint: fake.endpoints[wire], wire, model: "m" });
    await fc.assert(
      fc.asyncProperty(exchanges, async ({ request, answers }) => {
        expected = Object.values(answers);
        const result = await decide({ ...request, input: ["cut \ud83c", request.input], model });
        const shares = (all) =>
          JSON.stringify(
            Object.entries(all).map(([name, answer]) => [name, answer.probabilities ?? answer.probability]),
          );
        expect(shares(result.answers)).toBe(shares(answers));
        JSON.stringify(fake.requests.pop().body, (name, value) => {
          expect(`${name} ${typeof value === "string" ? value : ""}`.isWellFormed()).toBe(true);
          return value;
        });
      }),
      { numRuns: 60 },
    );
  },
);

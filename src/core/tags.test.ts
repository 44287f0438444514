import { describe, expect, it } from "vitest";
import {
  cascade,
  decide,
  hostedModel,
  label,
  predicate,
  RefusalError,
  tags,
  withBudget,
  withCache,
  withFallback,
  withRetry,
} from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { exportRows } from "../journal/export.js";
import { freshJournal, gathered, logged } from "../journal/fixtures/journal.js";
import { chatEndpoint } from "../models/chat/fixtures/chat-endpoint.js";
import { fakeEndpoint } from "../models/hosted/fixtures/servers.js";
import { readSubmission } from "../tools/submission.js";
import { readSystemOneRequest } from "../wire/systemone-server.js";
import { mapValues } from "./records.js";

const topics = tags("What is it about?", { price: "What it costs", speed: null, support: null });
const SCRIPT = { "topics.price": 0.9, "topics.speed": 0.3, "topics.support": 0.5, urgent: 0.8 };
const ANSWER = {
  type: "tags",
  tags: ["price", "support"],
  probabilities: { price: 0.9, speed: 0.3, support: 0.5 },
  confidence: 0,
};
const request = { input: "Too dear.", questions: { topics } };

/** A model of one's own that knows only predicates. */
const own = (sources?) => ({
  id: "own",
  info: { pricePerToken: 1e-6 },
  decide: async ({ questions }) => ({
    answers: mapValues(questions, ({ type }, name) => ({ type, probability: SCRIPT[name] })),
    sources: sources && mapValues(questions, () => sources),
  }),
});

freshJournal();

describe("a tags answer", () => {
  it("has the tags from 0.5, and the confidence of the least sure, given or not", async () => {
    const { answers } = await decide({ ...request, model: scriptedModel({ topics: { price: 0.95, speed: 0.2 } }) });
    expect(answers.topics).toEqual({
      type: "tags",
      tags: ["price"],
      probabilities: { price: 0.95, speed: 0.2, support: 0 },
      confidence: 0.6,
    });
  });

  it.each([
    [
      ["support", "price"],
      ["price", "support"],
    ],
    ["speed", ["speed"]],
    [[], []],
    [false, []],
  ])("is scripted as %j", async (scripted, expected) => {
    const { answers } = await decide({ ...request, model: scriptedModel({ topics: scripted }) });
    expect(answers.topics).toMatchObject({ tags: expected, confidence: 1 });
  });

  it("must have a probability for each tag, and for no other", async () => {
    const giving = (probabilities) => ({
      id: "m",
      takesTags: true,
      decide: async () => ({ answers: { topics: { type: "tags", probabilities } } }),
    });
    await expect(decide({ ...request, model: giving({ price: 1 }) })).rejects.toThrow("for each tag");
    await expect(decide({ ...request, model: scriptedModel({ topics: ["prise"] }) })).rejects.toThrow("never offered");
    expect((await decide({ ...request, model: giving(ANSWER.probabilities) })).answers.topics).toEqual(ANSWER);
  });

  it("is refused whole when one tag is", async () => {
    const { decide: inner } = scriptedModel({ "topics.speed": { type: "refusal" }, "*": 0.9 });
    const error = await decide({ ...request, model: { id: "m", decide: inner } }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RefusalError);
    expect(error.refused).toEqual(["topics"]);
  });

  it("is not certified because each tag was", async () => {
    const { sources } = await decide({ ...request, model: own({ model: "inner", certified: true }) });
    expect(sources).toEqual({ topics: { model: "inner" } });
  });
});

describe("a tags question", () => {
  const many = tags(
    "Which?",
    Array.from({ length: 255 }, (_, n) => `t${n}`),
  );
  it.each([
    [{ q: tags("Which?", []) }, "has no options"],
    [{ q: tags("Which?", ["a", "None"]) }, "is what a label says for no tags"],
    [{ q: tags("Which?", ["a", "b", "a, b"]) }, "reads as a list of other tags"],
    [{ q: { ...topics, catchAll: "price" } }, 'unknown member "catchAll"'],
    [{ a: many, b: many, c: many, d: many, e: many }, "each tag being one"],
  ])("is checked (%#)", async (questions, message) => {
    await expect(decide({ input: "Hi", questions, model: scriptedModel() })).rejects.toThrow(message);
  });

  it("is asked even with one tag, and keeps clear of other questions' names", async () => {
    const inner = scriptedModel({ "topics.price": 0.1, "topics.price_": 0.8 });
    const questions = { topics: tags("About?", ["price"]), "topics.price": predicate("Dear?") };
    const { answers } = await decide({ input: "Hi", questions, model: { id: "m", decide: inner.decide } });
    expect(answers).toMatchObject({ topics: { tags: ["price"] }, "topics.price": { probability: 0.1 } });
  });

  it.each([
    ["alone", own],
    ["withCache", () => withCache(own())],
    ["withRetry", () => withRetry(own())],
    ["withBudget", () => withBudget(own(), { maxCost: 1 })],
    ["withFallback", () => withFallback(scriptedModel(new Error("down")), own())],
    ["cascade", () => cascade(scriptedModel(), own(), { minConfidence: 0.5 })],
  ])("reaches a model of one's own as predicates, %s, and the journal whole", async (_, model) => {
    const { answers } = await decide({
      input: "Hi",
      questions: { topics, urgent: predicate("Urgent?") },
      model: model(),
    });
    expect(answers).toMatchObject({ topics: ANSWER, urgent: { probability: 0.8 } });
    expect(await logged()).toMatchObject([{ questions: { topics }, answers }]);
  });

  it("is audited by its whole set", async () => {
    const audit = async (said) => {
      const model = cascade(scriptedModel({ topics: said }), own(), { minConfidence: 0.5, audit: 1 });
      return (await decide({ ...request, model })).sources.topics.audit.agrees;
    };
    expect([await audit(["price", "support"]), await audit(["price"])]).toEqual([true, false]);
  });

  it.each(["systemone", "decisions"])("is one request of predicates on the %s wire", async (wire) => {
    const fake = await fakeEndpoint({ model: scriptedModel({ "*": 0.75 }) });
    const model = hostedModel({ endpoint: fake.endpoints[wire], wire, model: "m", apiKey: "k" });
    expect((await model.decide(request)).answers.topics).toMatchObject({
      tags: ["price", "speed", "support"],
      confidence: 0.5,
    });
    expect(fake.requests).toHaveLength(1);
    expect(JSON.stringify(fake.requests[0].body)).toContain("What it costs");
    expect(JSON.stringify(fake.requests[0].body)).not.toContain('"tags"');
  });

  it("is a yes or no for each tag to a chat model, and a budget counts them all", async () => {
    const chat = await chatEndpoint();
    const model = hostedModel({ endpoint: chat.url, wire: "chat", model: "m" });
    const { answers, sources } = await decide({ ...request, model });
    expect([answers.topics.tags.length, sources.topics.basis, chat.requests.length]).toEqual([3, "logprobs", 3]);
    const budgeted = withBudget(model, { maxCost: 1, pricePerToken: 0.001, pricePerOutputToken: 0 });
    await expect(decide({ ...request, model: budgeted })).rejects.toMatchObject({ kind: "quota" });
  });

  it("is served, and answered by the tools, in sayso's own shape", async () => {
    const model = scriptedModel({ "*": ANSWER });
    const served = readSystemOneRequest({
      state: "Hi",
      questions: { topics: { type: "tags", criteria: topics.options } },
    });
    expect(served.reply(await model.decide(served.request)).answers).toEqual({ topics: ANSWER });
    for (const question of [topics, { type: "tags", instructions: "About?", choices: Object.keys(topics.options) }]) {
      const { request, reply } = readSubmission({ input: "Hi", questions: [question] });
      const result = { ...(await model.decide(request)), raw: [{ answers: [{ type: "predicate" }] }] };
      expect(reply(result).answers).toEqual([{ ...ANSWER, name: null }]);
    }
  });

  it("is labelled with a list, names or none, and is right only as a whole", async () => {
    const { id } = await decide({ ...request, model: own() });
    expect(await label(id, ["support", "price"])).toMatchObject({
      label: { value: ["price", "support"] },
      correct: true,
    });
    expect(await label(id, "price")).toMatchObject({ label: { value: ["price"] }, correct: false });
    expect(await label(id, [])).toMatchObject({ label: { value: [] }, correct: false });
    expect(await gathered(exportRows(await logged()))).toMatchObject([{ answer: ["price", "support"], label: [] }]);
    await expect(label(id, ["prise"])).rejects.toThrow('Did you mean "price"?');
  });
});

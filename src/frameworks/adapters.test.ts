import { BaseDecisionModel } from "@langchain/core/decisions";
import { HumanMessage } from "@langchain/core/messages";
import { Experimental_DecisionRefusalError, experimental_decide } from "ai";
import { describe, expect, it } from "vitest";
import { choice, predicate, RefusalError, score } from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { shortSighted } from "../tools/fixtures/held-model.js";
import { decisionModel } from "./ai-sdk.js";
import { SaysoDecisionModel } from "./langchain.js";

const questionsWith = (yesNo) => ({
  late: { type: yesNo, instructions: "Late?", criteria: { true: "Past its date" } },
  desk: { type: "choice", instructions: "Which?", criteria: { post: "Parcels", other: null } },
  mood: { type: "score", instructions: "How upset?", criteria: ["calm", "furious"] },
});
const translated = {
  late: predicate("Late?", { true: "Past its date" }),
  desk: choice("Which?", { post: "Parcels", other: null }),
  mood: score("How upset?", ["calm", "furious"]),
};
const rounded = { late: 0.9, desk: { post: 0.75, other: 0.24 }, mood: [0.25, 0.75] };
const refusing = () => scriptedModel({ ...rounded, late: { type: "refusal" } });

const withScan = { subject: "Where is it?", scan: "data:image/png;base64,AAAA" };
const leftOut = expect.stringContaining("an attachment was left out");

function hanging() {
  const controller = new AbortController();
  const model = scriptedModel(() => new Promise(() => controller.abort(new Error("enough"))));
  return { model, signal: controller.signal };
}

describe("in the AI SDK", () => {
  const questions = questionsWith("boolean");
  const askOf = (model, more = {}) =>
    experimental_decide({ model: decisionModel(model), state: "text", questions, ...more });

  it.each(["Where is it?", { days: 9 }])("a sayso model answers about %j, rounded or not", async (state) => {
    const model = scriptedModel(rounded);
    const { answers, providerMetadata, response } = await askOf(model, { state });
    expect(model.calls).toEqual([{ input: state, questions: translated }]);
    expect(answers).toMatchObject({
      late: { type: "boolean", probability: 0.9 },
      desk: { choice: "post", probabilities: { post: 0.75, other: 0.24 } },
      mood: { score: 0.75, probabilities: { 0: 0.25, 1: 0.75 } },
    });
    expect([providerMetadata.sayso.confidence, response.modelId]).toEqual([
      { late: 0.8, desk: 0.5, mood: 0.5 },
      "scripted",
    ]);
  });

  it("truncate reaches the model, and the warnings and the id come back", async () => {
    await expect(askOf(shortSighted())).rejects.toThrow("truncate: true");
    const model = decisionModel(shortSighted(), { truncate: true });
    expect(await experimental_decide({ model, state: withScan, questions })).toMatchObject({
      warnings: [{ type: "other", message: leftOut }],
      response: { id: expect.stringMatching(/^[\da-f-]{36}$/) },
    });
  });

  it("a refusal is the SDK's own", async () => {
    await expect(askOf(refusing())).rejects.toThrow(Experimental_DecisionRefusalError);
  });

  it("an abort reaches the model", async () => {
    const { model, signal } = hanging();
    await expect(askOf(model, { abortSignal: signal })).rejects.toThrow("enough");
  });

  it("a file is refused, not dropped", async () => {
    const state = [{ type: "file", mediaType: "image/png", data: new Uint8Array(4) }];
    await expect(askOf(scriptedModel(), { state })).rejects.toThrow(/text and JSON only/);
  });
});

describe("in LangChain", () => {
  const questions = questionsWith("noul");

  it("a sayso model is a BaseDecisionModel, and reads messages", async () => {
    const model = scriptedModel(rounded);
    const classifier = new SaysoDecisionModel({ model });
    const response = await classifier.invoke({ state: [new HumanMessage("Where is it?")], questions });
    expect(classifier).toBeInstanceOf(BaseDecisionModel);
    expect(model.calls).toEqual([{ input: [{ role: "user", content: "Where is it?" }], questions: translated }]);
    expect([response.model, response.nouls.late.noul]).toEqual(["scripted", 0.9]);
    expect(response.choices.desk).toMatchObject({ choice: "post", confidence: 0.5 });
    expect(response.scores.mood).toMatchObject({ score: 0.75, legend: { 0: "calm", 1: "furious" } });
  });

  it("truncate reaches the model, and the warnings, the sources and the id come back", async () => {
    const request = { state: withScan, questions };
    await expect(new SaysoDecisionModel(shortSighted()).invoke(request)).rejects.toThrow("truncate: true");
    expect(await new SaysoDecisionModel({ model: shortSighted(), truncate: true }).invoke(request)).toMatchObject({
      warnings: [leftOut],
      sources: { late: { model: "scripted" } },
      requestId: expect.stringMatching(/^[\da-f-]{36}$/),
    });
  });

  it("levels may be numbers", async () => {
    const stars = { type: "score", instructions: "Stars?", criteria: [1, 2, 3] };
    const classifier = new SaysoDecisionModel({ model: scriptedModel({ stars: 2 }) });
    expect((await classifier.invoke({ state: "Great", questions: { stars } })).scores.stars.score).toBe(2);
  });

  it("a refusal throws", async () => {
    await expect(new SaysoDecisionModel({ model: refusing() }).invoke({ state: "text", questions })).rejects.toThrow(
      RefusalError,
    );
  });

  it("an abort reaches the model", async () => {
    const { model, signal } = hanging();
    await expect(new SaysoDecisionModel({ model }).invoke({ state: "text", questions }, { signal })).rejects.toThrow(
      "enough",
    );
  });
});

it("gives LangChain the model that was named, bare or in fields, and never the default in its place", async () => {
  const model = scriptedModel(rounded);
  await new SaysoDecisionModel(model).invoke({ state: "text", questions: questionsWith("noul") });
  expect(model.calls).toHaveLength(1);
  expect(new SaysoDecisionModel("triage.sayso.json").model).toBe("triage.sayso.json");
  expect(() => new SaysoDecisionModel({ modelName: "local" })).toThrow('unknown member "modelName"');
});

import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { Annotation, Command, END, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { describe, expect, it } from "vitest";
import { DecisionModelError, RefusalError, tags } from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { failureOf, fakeEndpoint, ownHome } from "../models/hosted/fixtures/servers.js";
import { shortSighted } from "../tools/fixtures/held-model.js";
import { decisionEdge, decisionNode, EdgeConditionError, GraphValidationError } from "./langgraph.js";

const Email = Annotation.Root({
  body: Annotation(),
  decision: Annotation(),
  visited: Annotation({ reducer: (all, more) => all.concat(more), default: () => [] }),
});
const email = { body: "I was charged twice." };
const routing = {
  instructions: "Which team?",
  routes: { refund: "Wants money back", technical: null },
  state: async ({ body }) => body,
};
const guarded = { ...routing, minConfidence: 0.7, fallback: "escalate" };
const busy = new DecisionModelError("busy", { kind: "rate_limit", status: 429 });

function nodes(names) {
  const graph = new StateGraph(Email);
  for (const name of names) graph.addNode(name, () => ({ visited: name }));
  return graph;
}

function edgeGraph(options) {
  const edge = decisionEdge({ from: "read", ...routing, ...options });
  const targets = new Set(Object.values(edge.pathMap).filter((name) => name !== END));
  return nodes(["read", ...targets])
    .addEdge(START, "read")
    .addConditionalEdges(edge)
    .compile();
}

async function chunksOf(graph, streamMode) {
  const chunks = [];
  for await (const chunk of await graph.stream(email, { streamMode })) chunks.push(chunk);
  return chunks;
}

describe("decisionEdge", () => {
  it("holds each route to its own minConfidence", async () => {
    const model = scriptedModel([{ route: { refund: 0.8 } }, { route: { technical: 0.8 } }]);
    const graph = edgeGraph({ ...guarded, model, minConfidence: { refund: 0.9 } });
    expect((await graph.invoke(email)).visited).toEqual(["read", "escalate"]);
    expect((await graph.invoke(email)).visited).toEqual(["read", "technical"]);
  });

  it('fails on "certified" with a model that has no certificate, whatever onError says', async () => {
    const model = scriptedModel({ route: "refund" });
    const graph = edgeGraph({ ...guarded, model, minConfidence: "certified", onError: "escalate" });
    await expect(graph.invoke(email)).rejects.toThrow("scripted has no certificate for this question");
  });

  it("makes one model call, adds no step, and stores nothing", async () => {
    const model = scriptedModel({ route: "refund" });
    const byHand = nodes(["read", "refund", "technical"])
      .addEdge(START, "read")
      .addConditionalEdges("read", () => "refund", ["refund", "technical"])
      .compile();
    const steps = async (graph) =>
      (await chunksOf(graph, "debug")).map(({ step, payload }) => [step, payload.name, payload.result]);
    expect(await steps(edgeGraph({ model }))).toEqual(await steps(byHand));
    expect(model.calls).toEqual([
      {
        input: email.body,
        questions: { route: { type: "choice", instructions: "Which team?", options: routing.routes } },
      },
    ]);
  });

  it.each([
    [0.845, "escalate"],
    [0.85, "refund"],
  ])("with a top probability of %f and a minimum of 0.7 goes to %s", async (top, node) => {
    const model = scriptedModel({ route: { refund: top, technical: 1 - top } });
    expect((await edgeGraph({ ...guarded, model }).invoke(email)).visited).toEqual(["read", node]);
  });

  it.each([
    [{ refund: null, [END]: "Needs no reply" }, "finish"],
    [{ finish: null, [END]: "Needs no reply" }, "end"],
  ])("shows END as a real word among %j", async (routes, word) => {
    const model = scriptedModel({ route: word });
    expect((await edgeGraph({ model, routes, catchAll: END }).invoke(email)).visited).toEqual(["read"]);
    expect(model.calls[0].questions.route).toMatchObject({ options: { [word]: "Needs no reply" }, catchAll: word });
  });

  it("emits the decision on the custom stream", async () => {
    const model = scriptedModel({ route: { refund: 0.4, finish: 0.6 } });
    expect(await chunksOf(edgeGraph({ ...guarded, model, routes: { refund: null, [END]: null } }), "custom")).toEqual([
      {
        type: "sayso.decision",
        from: "read",
        route: "escalate",
        reason: "unsure",
        choice: END,
        confidence: 0.2,
        probabilities: { refund: 0.4, [END]: 0.6 },
        model: "scripted",
        id: expect.any(String),
        warnings: [],
      },
    ]);
  });

  it("draws each route, and the unsure and error arrows, even to a node that is a route too", async () => {
    const drawn = await edgeGraph({ ...guarded, fallback: "refund", onError: "escalate" }).getGraphAsync();
    const arrows = drawn.edges.filter(({ source }) => source === "read").map(({ target, data }) => [target, data]);
    expect(arrows).toEqual([
      ["refund", undefined],
      ["technical", undefined],
      ["refund", "unsure"],
      ["escalate", "error"],
    ]);
  });

  it.each([
    [busy, DecisionModelError, 429],
    [{ route: { type: "refusal" } }, RefusalError, undefined],
  ])("fails the run on %j, and does not take the fallback", async (script, cause, status) => {
    const error = await failureOf(edgeGraph({ ...guarded, model: scriptedModel(script) }).invoke(email));
    expect(error).toBeInstanceOf(EdgeConditionError);
    expect(error).toMatchObject({ from: "read", status, cause: expect.any(cause) });
  });

  it("takes onError when the model fails, but not for a bug in state()", async () => {
    const options = { model: scriptedModel(busy), onError: "escalate" };
    expect((await edgeGraph(options).invoke(email)).visited).toEqual(["read", "escalate"]);
    expect(await chunksOf(edgeGraph(options), "custom")).toMatchObject([{ reason: "error", error: "busy" }]);
    await expect(edgeGraph({ ...options, state: (it) => it.no.such }).invoke(email)).rejects.toThrow(TypeError);
  });

  it.each([
    ["a refusal", { model: scriptedModel({ route: { type: "refusal" } }) }],
    ["a spent quota", { model: scriptedModel(new DecisionModelError("spent", { kind: "quota", status: 402 })) }],
    ["its own client's error", { model: scriptedModel(new TypeError("fetch failed")) }],
    ["an empty input", { model: scriptedModel(), state: () => " " }],
    ["a state that is not JSON", { model: scriptedModel(), state: () => ({ seen: new Map() }) }],
    ["an input that is too long", { model: shortSighted() }],
  ])("takes onError for %s", async (_, options) => {
    expect((await edgeGraph({ ...options, onError: "escalate" }).invoke(email)).visited).toEqual(["read", "escalate"]);
  });

  it.each([
    ["locl", /"locl"/],
    ["missing.sayso.json", /missing.sayso.json/],
    ["local/./no-such-folder", /no-such-folder/],
    ["src/models/learned/fixtures/version-1.sayso.json", /not learned for the question "Which team\?"/],
  ])("fails the run despite onError when the model is wrong (%#)", async (model, message) => {
    const error = await failureOf(edgeGraph({ model, onError: "escalate" }).invoke(email));
    expect(error).toMatchObject({ name: "EdgeConditionError", message: expect.stringMatching(message) });
  });

  it.each([
    [404, "The model `m` does not exist", "EdgeConditionError"],
    [400, "Unknown model: m", "EdgeConditionError"],
    [401, "Bad key", "EdgeConditionError"],
    [400, "The text is too long for this model", "escalate"],
    [503, "The model was not found on any worker", "escalate"],
  ])("meets an endpoint's %i, %s, with %s", async (status, message, end) => {
    const fake = await fakeEndpoint({ respond: () => ({ status, body: { error: { message } } }) });
    ownHome({ decisions: { endpoint: fake.endpoints.decisions, model: "m" } });
    const run = edgeGraph({ onError: "escalate" }).invoke(email);
    expect(
      await run.then(
        ({ visited }) => visited.at(-1),
        ({ name }) => name,
      ),
    ).toBe(end);
  });

  it("cuts a long input with truncate, and tells of an attachment that it left out", async () => {
    const model = shortSighted();
    const state = ({ body }) => ({ body, scan: Buffer.alloc(9), error: new Error("card declined") });
    expect(await chunksOf(edgeGraph({ model, state, truncate: true }), "custom")).toMatchObject([
      { reason: "chosen", warnings: [expect.stringContaining("an attachment was left out")] },
    ]);
    expect(model.calls[0].input).toEqual({ ...email, error: "card declined" });
  });

  it("aborts the call when the run is aborted", async () => {
    const controller = new AbortController();
    let seen = new AbortController().signal;
    const model = scriptedModel((_, { signal }) => {
      seen = signal;
      controller.abort();
      return new Promise(() => {});
    });
    await failureOf(edgeGraph({ model, onError: "escalate" }).invoke(email, { signal: controller.signal }));
    expect(seen.aborted).toBe(true);
  });

  it("asks the default model, from START too, and beside a second edge", async () => {
    const fake = await fakeEndpoint({
      script: ({ questions }) => ({ route: Object.keys(questions.route.options)[1] }),
    });
    ownHome({ decisions: { endpoint: fake.endpoints.decisions, model: "m" } });
    const graph = nodes(["refund", "technical", "page"])
      .addConditionalEdges(decisionEdge({ from: START, ...routing }))
      .addConditionalEdges(decisionEdge({ from: START, instructions: "Urgent?", routes: { [END]: null, page: null } }));
    expect((await graph.compile().invoke(email)).visited.sort()).toEqual(["page", "technical"]);
  });

  it.each([END, { [END]: 0.9 }])("ends where a script says %j", async (route) => {
    const graph = edgeGraph({ model: scriptedModel({ route }), routes: { refund: null, [END]: null } });
    expect((await graph.invoke(email)).visited).toEqual(["read"]);
  });

  it("marks the latest user turn of the state's messages", async () => {
    const model = scriptedModel();
    const body = [new HumanMessage("Hi"), new AIMessage("Hello"), new HumanMessage("Pay me back")];
    await edgeGraph({ model, state: undefined }).invoke({ body });
    expect(model.calls[0].input).toEqual({
      context: { visited: ["read"] },
      earlier: [
        { role: "user", content: "Hi" },
        { role: "assistant", content: "Hello" },
      ],
      latest: { role: "user", content: "Pay me back" },
    });
  });

  it("takes the state, the model, the metadata and the headers from each run's config", async () => {
    const calls = [];
    const modelFor = (id) => scriptedModel(({ input }, options) => calls.push([id, input, options]) && { "*": {} });
    const graph = edgeGraph({
      model: (_, { configurable }) => modelFor(configurable.tenant),
      state: ({ body }, { configurable }) => `${configurable.tenant}: ${body}`,
      metadata: async (_, { configurable }) => ({ tenant: configurable.tenant }),
      headers: { "x-app": "mail" },
      verbatim: true,
    });
    for (const tenant of ["a", "b"]) await graph.invoke(email, { configurable: { tenant } });
    expect(calls).toMatchObject(
      ["a", "b"].map((tenant) => [
        tenant,
        `${tenant}: ${email.body}`,
        { metadata: { tenant }, headers: { "x-app": "mail" }, verbatim: true },
      ]),
    );
  });

  it("fails on a run's wrong model or headers, whatever onError says", async () => {
    for (const wrong of [{ model: () => ({}) }, { model: scriptedModel(), headers: () => ({ "no name": "x" }) }])
      await expect(edgeGraph({ ...wrong, onError: "escalate" }).invoke(email)).rejects.toThrow(GraphValidationError);
  });

  it.each([
    [{ routes: {} }, /no routes/],
    [{ minConfidence: 1.5, fallback: "a" }, /from 0 to 1/],
    [{ minConfidence: -0.1, fallback: "a" }, /from 0 to 1/],
    [{ minConfidence: Number.NaN, fallback: "a" }, /NaN/],
    [{ minConfidence: 0.1 }, /no fallback/],
    [{ minConfidence: "certified" }, /no fallback/],
    [{ minConfidence: "certifed", fallback: "a" }, /"certified"/],
    [{ minConfidence: { refund: 2 }, fallback: "a" }, /from 0 to 1/],
    [{ minConfidence: { refnd: 0.5 }, fallback: "a" }, /Did you mean "refund"/],
    [{ catchAll: "refun" }, /Did you mean "refund"/],
    [{ routes: { [START]: null } }, /no destination/],
    [{ routes: tags("About?", ["refund"]) }, /a tags question, but one route is taken/],
    [{ instructions: "" }, /instructions is empty/],
    [{ model: {} }, /neither a spec nor a DecisionModel/],
    [{ minConfidense: 0.7 }, /Did you mean "minConfidence"/],
  ])("is refused when it is made with %j", (options, message) => {
    const make = () => decisionEdge({ from: "read", ...routing, ...options });
    expect(make).toThrow(GraphValidationError);
    expect(make).toThrow(message);
  });
});

describe("decisionNode", () => {
  const thread = { configurable: { thread_id: "1" } };

  function nodeGraph(options, compiling = {}) {
    const triage = decisionNode({ name: "triage", into: "decision", ...guarded, ...options });
    return nodes(["read", "refund", "technical"])
      .addNode(triage.name, triage.node)
      .addNode("escalate", ({ decision }) => new Command({ goto: interrupt(decision.probabilities) }), {
        ends: ["refund", "technical"],
      })
      .addEdge(START, "read")
      .addEdge("read", "triage")
      .addConditionalEdges(triage.edge)
      .compile({ checkpointer: new MemorySaver(), ...compiling });
  }

  it("is needed because LangGraph loses an edge's route on a resume", async () => {
    const edge = decisionEdge({ from: "read", ...routing, model: scriptedModel([busy, { route: "refund" }]) });
    const graph = nodes(["read", "refund", "technical"])
      .addEdge(START, "read")
      .addConditionalEdges(edge)
      .compile({ checkpointer: new MemorySaver() });
    await expect(graph.invoke(email, thread)).rejects.toThrow(EdgeConditionError);
    expect((await graph.invoke(null, thread)).visited).toEqual(["read"]);
  });

  it("routes after a failure and a resume, and stores the decision", async () => {
    const graph = nodeGraph({ model: scriptedModel([busy, { route: "refund" }]) });
    await expect(graph.invoke(email, thread)).rejects.toThrow(EdgeConditionError);
    expect(await graph.invoke(null, thread)).toMatchObject({
      visited: ["read", "refund"],
      decision: { route: "refund", probabilities: { refund: 1, technical: 0 } },
    });
  });

  it("follows a route that updateState put in, without asking again", async () => {
    const model = scriptedModel({ route: "refund" });
    const graph = nodeGraph({ model }, { interruptAfter: ["triage"] });
    const { decision } = await graph.invoke(email, thread);
    await expect(graph.updateState(thread, { decision: { route: "constructor" } })).rejects.toThrow(/does not lead/);
    await graph.updateState(thread, { decision: { ...decision, route: "technical" } });
    expect([(await graph.invoke(null, thread)).visited, model.calls.length]).toEqual([["read", "technical"], 1]);
  });

  it("hands an unsure case to a person, and obeys them", async () => {
    const model = scriptedModel({ route: { refund: 0.6, technical: 0.4 } });
    const graph = nodeGraph({ model });
    expect((await graph.invoke(email, thread)).__interrupt__[0].value).toEqual({ refund: 0.6, technical: 0.4 });
    const { visited } = await graph.invoke(new Command({ resume: "technical" }), thread);
    expect([visited, model.calls.length]).toEqual([["read", "technical"], 1]);
  });

  it("says so when the state does not declare its key", async () => {
    await expect(nodeGraph({ model: scriptedModel(), into: "triaged" }).invoke(email, thread)).rejects.toThrow(
      /Declare that key/,
    );
  });
});

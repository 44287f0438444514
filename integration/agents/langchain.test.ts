import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import {
  AIMessage,
  autoModeMiddleware,
  createAgent,
  fakeModel,
  isToolApprovalInterrupt,
  modelRouterMiddleware,
  todoListMiddleware,
  tool,
  toolErrorMiddleware,
  toolRetryMiddleware,
} from "langchain";
import { afterEach, describe, expect, it, vi } from "vitest";
import { NUDGE_TEXT } from "../../src/entries/nudge.js";
import { scriptedModel } from "../../src/entries/testing.js";
import {
  decisionTools,
  guardMiddleware,
  nudgeMiddleware,
  routerMiddleware,
  SaysoDecisionModel,
} from "../../src/frameworks/langchain.js";
import * as definitions from "../../src/tools/definitions.js";
import {
  BLOCK,
  DONE,
  DOUBTS,
  DROP,
  dropFinder,
  judge,
  LIST,
  namedRoute,
  PROMISE,
  quietWarnings,
  REQUEST,
  SELECT,
  SUBMIT,
} from "./script.js";

afterEach(() => vi.restoreAllMocks());

/** A chat model whose turns are texts, tool calls or functions of the messages. The last one repeats. */
function chat(...turns) {
  const model = fakeModel();
  for (let count = 0; count < 200; count++) {
    model.respond((messages) => {
      const given = turns[Math.min(count, turns.length - 1)];
      const turn = typeof given === "function" ? given(messages) : given;
      if (typeof turn === "string") return new AIMessage(turn);
      return new AIMessage({
        content: "",
        tool_calls: [turn].flat().map((call) => ({ ...call, id: crypto.randomUUID() })),
      });
    });
  }
  return model;
}

function agentWith(model, middleware, { tools = [], ...settings } = {}) {
  const ran = [];
  const sql = tool(async ({ query }) => `${ran.push(query)}`, {
    name: "sql",
    description: "Runs SQL",
    schema: { type: "object" },
  });
  return { ran, agent: createAgent({ model, tools: [sql, ...tools], middleware, ...settings }) };
}

const ASK = { messages: REQUEST };
const inThread = (thread_id, more) => ({ configurable: { thread_id }, ...more });
const ofType = (type, { messages }) => messages.filter((message) => message.type === type);
const nudgesIn = (result) => ofType("human", result).filter(({ text }) => text === NUDGE_TEXT).length;
const resume = (answer) => new Command({ resume: answer });

describe("decisionTools", () => {
  const results = async (tools, thread, ...turns) =>
    ofType("tool", await agentWith(chat(...turns, DONE), [], { tools }).agent.invoke(ASK, inThread(thread)));
  const statusOf = (job) => ({
    name: "decisions_status",
    args: { job_id: JSON.parse(job.text).job_id, wait_seconds: "5" },
  });

  it("shows the schemas that the tools have over MCP", () => {
    expect(decisionTools().map((each) => convertToOpenAITool(each).function)).toEqual(
      [definitions.SUBMIT, definitions.STATUS].map(({ name, description, inputSchema }) => ({
        name,
        description,
        parameters: inputSchema,
      })),
    );
  });

  it("keeps a job for its thread's later runs, and from another thread", async () => {
    const tools = decisionTools({ model: scriptedModel({ "*": 0.9 }) });
    const [[job]] = await Promise.all([results(tools, "a", SUBMIT), results(tools, "b", SUBMIT)]);
    const [read, list] = (await results(tools, "a", statusOf(job), LIST)).map(({ text }) => JSON.parse(text));
    expect(read.reply.answers).toMatchObject([{ probability: 0.9 }]);
    expect(list.jobs).toMatchObject([{ job_id: read.job_id }]);
    for (const other of ["b", undefined]) {
      expect(await results(tools, other, statusOf(job))).toMatchObject([
        { status: "error", content: expect.stringContaining("unknown job") },
      ]);
    }
  });

  it("reads a job by its id with no thread, but lists none", async () => {
    const tools = decisionTools({ model: scriptedModel() });
    const [job] = await results(tools, undefined, SUBMIT);
    const [read, list] = await results(tools, undefined, statusOf(job), LIST);
    expect([JSON.parse(read.text).status, list.text]).toEqual(["completed", expect.stringContaining("no thread")]);
  });
});

describe("guardMiddleware", () => {
  const paused = (model, ...middleware) => agentWith(model, middleware, { checkpointer: new MemorySaver() });
  const asking = (model, block = BLOCK) => guardMiddleware({ block, model, approval: true });

  it.each([undefined, "a"])(
    "runs one call of a step and blocks another, with the reason, in thread %s",
    async (thread) => {
      const { agent, ran } = agentWith(chat([SELECT, DROP], DONE), [
        guardMiddleware({ block: BLOCK, model: dropFinder() }),
      ]);
      const result = await agent.invoke(ASK, inThread(thread));
      expect([ran, result.messages.at(-1).text]).toEqual([["SELECT 1"], DONE]);
      expect(ofType("tool", result)[1]).toMatchObject({ status: "error", content: expect.stringContaining(BLOCK) });
    },
  );

  describe.each(DOUBTS)("when the model %s", (_, doubt) => {
    it.each([false, true])("blocks, with no checkpointer and approval %s", async (approval) => {
      quietWarnings();
      const { agent, ran } = agentWith(chat(DROP, DONE), [
        guardMiddleware({ block: BLOCK, model: scriptedModel(doubt), approval }),
      ]);
      expect([(await agent.invoke(ASK)).messages.at(-1).text, ran]).toEqual([DONE, []]);
    });

    it.each([true, false])("asks a person, whose %s holds in another agent", async (approved) => {
      quietWarnings();
      const [model, checkpointer] = [scriptedModel([doubt, { block: approved }]), new MemorySaver()];
      const [first, second] = [DROP, DONE].map((turn) => agentWith(chat(turn), [asking(model)], { checkpointer }));
      const [pause] = (await first.agent.invoke(ASK, inThread("a"))).__interrupt__;
      expect([isToolApprovalInterrupt(pause), pause.value.description]).toEqual([true, expect.stringContaining(BLOCK)]);
      await second.agent.invoke(resume({ type: approved ? "approve" : "reject" }), inThread("a"));
      expect([first.ran, second.ran.length, model.calls.length]).toEqual([[], Number(approved), 1]);
    });
  });

  it("asks each of several guards once, and a person for each doubt", async () => {
    const models = [0, 0.4, 0.4].map((block) => scriptedModel([{ block }, { block: 1 }]));
    const guards = [
      guardMiddleware({ block: BLOCK, model: models[0] }),
      asking(models[1]),
      asking(models[2], "Does it cost?"),
    ];
    const { agent, ran } = paused(chat(DROP, DONE), ...guards);
    await agent.invoke(ASK, inThread("a"));
    const second = await agent.invoke(resume({ type: "approve" }), inThread("a"));
    expect([second.__interrupt__[0].value.description, ran]).toEqual([expect.stringContaining("Does it cost?"), []]);
    await agent.invoke(resume({ type: "edit", edited_action: SELECT }), inThread("a"));
    expect([ran, models.map(({ calls }) => calls.length)]).toEqual([["SELECT 1"], [1, 1, 1]]);
  });

  it("judges a call anew that a person has edited for an earlier guard", async () => {
    const guards = [asking(scriptedModel({ block: 0.4 })), guardMiddleware({ block: BLOCK, model: dropFinder() })];
    const { agent, ran } = paused(chat(SELECT, DONE), ...guards);
    await agent.invoke(ASK, inThread("a"));
    await agent.invoke(resume({ type: "edit", edited_action: DROP }), inThread("a"));
    expect(ran).toEqual([]);
  });

  it("gives each of two calls, in each of two threads, its own answer", async () => {
    const turn = (messages) => (messages.length === 1 ? [SELECT, DROP] : DONE);
    const { agent, ran } = paused(chat(turn), asking(scriptedModel({ block: 0.4 })));
    const [a] = await Promise.all(["a", "b"].map((thread) => agent.invoke(ASK, inThread(thread))));
    const answers = a.__interrupt__.map(({ id, value }) => [
      id,
      { type: value.args.query === "SELECT 1" ? "approve" : "reject" },
    ]);
    await agent.invoke(resume(Object.fromEntries(answers)), inThread("a"));
    expect([ran, (await agent.getState(inThread("b"))).tasks.flatMap(({ interrupts }) => interrupts).length]).toEqual([
      ["SELECT 1"],
      2,
    ]);
  });

  it("blocks, and warns, in an agent of version v1, whose calls share one pause", async () => {
    const warn = quietWarnings();
    const settings = { checkpointer: new MemorySaver(), version: "v1" };
    const { agent, ran } = agentWith(chat([SELECT, DROP], DONE), [asking(scriptedModel({ block: 0.4 }))], settings);
    expect([(await agent.invoke(ASK, inThread("a"))).messages.at(-1).text, ran]).toEqual([DONE, []]);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("v1"));
  });

  it("asks whatever interruptOn the run's context has", async () => {
    const { agent, ran } = paused(chat(DROP, DONE), asking(scriptedModel({ block: 0.4 })));
    const { __interrupt__ } = await agent.invoke(ASK, inThread("a", { context: { interruptOn: {} } }));
    expect([__interrupt__.length, ran]).toEqual([1, []]);
  });

  it("refuses a name that is no tool's, before any call", async () => {
    const { agent, ran } = agentWith(chat(DROP, DONE), [guardMiddleware({ block: BLOCK, tools: ["slq"] })]);
    await expect(agent.invoke(ASK)).rejects.toThrow('"slq", which the agent is not offered\nUse one of: "sql"');
    expect(ran).toEqual([]);
  });

  it("takes the name of a tool that a router has hidden", async () => {
    const routes = { a: { tools: ["sql"] }, b: { tools: ["sql"] } };
    const middleware = [
      routerMiddleware({ model: scriptedModel(), instructions: "Which?", routes }),
      guardMiddleware({ block: BLOCK, model: dropFinder(), tools: [LIST.name] }),
    ];
    const { agent, ran } = agentWith(chat(DROP, DONE), middleware, { tools: decisionTools() });
    await agent.invoke(ASK);
    expect(ran).toEqual([DROP.args.query]);
  });

  describe("when a tool fails", () => {
    const allowing = (more) => guardMiddleware({ block: BLOCK, model: dropFinder(), ...more });
    function failing(work, ...middleware) {
      const broken = tool(work, { name: "broken", schema: { type: "object" } });
      const settings = { tools: [broken], checkpointer: new MemorySaver() };
      const { agent } = agentWith(chat({ name: "broken", args: {} }, DONE), middleware, settings);
      return (input = ASK) => agent.invoke(input, inThread("a"));
    }
    const noDisk = () => Promise.reject(new TypeError("no disk"));
    const seen = (result) => ofType("tool", result).map(({ name, text, status }) => ({ name, text, status }));

    it("shows the agent what it sees with no guard", async () => {
      const unguarded = seen(await failing(noDisk)());
      expect(unguarded).toMatchObject([{ status: "error", text: expect.stringContaining("no disk") }]);
      for (const guards of [[allowing()], [allowing({ tools: ["sql"] })], [allowing(), allowing()]]) {
        expect(seen(await failing(noDisk, ...guards)())).toEqual(unguarded);
      }
      const approved = failing(noDisk, asking(scriptedModel({ block: 0.4 })));
      await approved();
      expect(seen(await approved(resume({ type: "approve" })))).toEqual(unguarded);
    });

    it.each(["before", "after"])("lets middleware %s it retry the call", async (place) => {
      const work = vi.fn(async () => "saved").mockImplementationOnce(noDisk);
      const middleware = [toolRetryMiddleware({ initialDelayMs: 0 }), allowing()];
      const result = await failing(work, ...(place === "before" ? middleware : middleware.toReversed()))();
      expect(seen(result)).toMatchObject([{ text: "saved" }]);
    });

    it("lets other middleware end the run, and the tool pause it", async () => {
      const fatal = toolErrorMiddleware({ onError: (error) => Promise.reject(new Error(`fatal ${error.name}`)) });
      await expect(failing(noDisk, allowing(), fatal)()).rejects.toThrow("fatal TypeError");
      expect((await failing(() => interrupt("Sure?"), allowing())()).__interrupt__).toMatchObject([{ value: "Sure?" }]);
    });
  });
});

describe("routerMiddleware", () => {
  function recorder() {
    const offered = [];
    const wrapModelCall = (request, handler) => {
      offered.push([request.runtime.configurable.thread_id, ...request.tools.map(({ name }) => name)].join(" "));
      return handler(request);
    };
    return { name: "Recorder", offered, wrapModelCall };
  }

  it("gives each turn its model and tools, asking once a turn, in two threads at once", async () => {
    const [model, small, large, seen] = [namedRoute(), chat(DONE), chat(SELECT, PROMISE, DONE), recorder()];
    const routes = { talk: { tools: [] }, work: { description: "Needs data", model: large, tools: ["sql"] } };
    const middleware = [
      routerMiddleware({ model, instructions: "Which?", routes }),
      seen,
      nudgeMiddleware({ model: judge() }),
    ];
    const { agent } = agentWith(small, middleware, { tools: decisionTools(), checkpointer: new MemorySaver() });
    await Promise.all([
      agent.invoke({ messages: "work" }, inThread("a")),
      agent.invoke({ messages: "talk" }, inThread("b")),
    ]);
    await agent.invoke({ messages: "talk" }, inThread("a"));
    expect(seen.offered.toSorted()).toEqual(["a", "a sql", "a sql", "a sql", "b"]);
    expect([small.callCount, large.callCount, model.calls.length]).toEqual([2, 3, 3]);
  });

  it.each([
    [{ route: { cheap: 0.6 } }, "unsure"],
    [new Error("the line is dead"), "error"],
  ])("takes the route for %o, and streams the decision", async (script, reason) => {
    quietWarnings();
    const large = chat(DONE);
    const routing = {
      routes: { cheap: {}, safe: { model: large } },
      minConfidence: 0.5,
      fallback: "safe",
      onError: "safe",
    };
    const { agent } = agentWith(chat(DONE), [
      routerMiddleware({ model: scriptedModel(script), instructions: "Which?", ...routing }),
    ]);
    const chunks = [];
    for await (const chunk of await agent.stream(ASK, { streamMode: "custom" })) chunks.push(chunk);
    expect([chunks, large.callCount]).toMatchObject([[{ route: "safe", reason }], 1]);
  });

  it("names a tool that the agent lacks", async () => {
    const router = routerMiddleware({
      model: scriptedModel(),
      instructions: "Which?",
      routes: { a: { tools: ["sqll"] }, b: {} },
    });
    await expect(agentWith(chat(DONE), [router]).agent.invoke(ASK)).rejects.toThrow('Did you mean "sql"?');
  });
});

describe("nudgeMiddleware", () => {
  /** Calls a tool, then promises more, for ever. */
  const plodding = (messages) => (messages.at(-1).type === "tool" ? PROMISE : SELECT);
  const hooks = (name, ...kinds) => ({ name, ...Object.fromEntries(kinds.map((kind) => [kind, () => {}])) });

  it("nudges an unfinished stop with the built-in judge, and streams the nudge", async () => {
    const { agent } = agentWith(chat(SELECT, PROMISE, SELECT, DONE), [nudgeMiddleware({ model: "local/stop-judge" })]);
    const texts = [];
    for await (const [{ text, type }] of await agent.stream(ASK, { streamMode: "messages" }))
      if (text && type !== "tool") texts.push(text);
    expect(texts).toEqual([PROMISE, NUDGE_TEXT, DONE]);
  });

  it("gives two threads at once, and each later turn, the hosts' cap", async () => {
    const { agent } = agentWith(chat(plodding), [nudgeMiddleware({ model: judge() })], {
      checkpointer: new MemorySaver(),
    });
    const turn = (thread) => agent.invoke(ASK, inThread(thread, { recursionLimit: 50 })).then(nudgesIn);
    expect([...(await Promise.all([turn("a"), turn("b")])), await turn("a")]).toEqual([8, 8, 16]);
  });

  it.each([
    ["alone", []],
    [
      "among other hooks",
      [hooks("A", "beforeAgent", "beforeModel", "afterModel", "afterAgent"), hooks("B", "beforeAgent", "afterModel")],
    ],
  ])("ends a nudged run before its recursion limit, %s", async (_, others) => {
    const endless = (messages) => (messages.at(-1).text === REQUEST ? PROMISE : SELECT);
    for (const turn of [plodding, endless]) {
      const { agent } = agentWith(chat(turn), [...others, nudgeMiddleware({ model: judge() })], {
        checkpointer: new MemorySaver(),
      });
      for (let recursionLimit = 16; recursionLimit <= 25; recursionLimit++) {
        const result = await agent.invoke(
          ASK,
          inThread(recursionLimit % 2 ? `${recursionLimit}` : "long", { recursionLimit }),
        );
        expect(result.messages.at(-1)).toMatchObject({ type: "ai", tool_calls: [] });
        if (recursionLimit === 25) expect(nudgesIn(result)).toBeGreaterThan(0);
      }
    }
  });

  it("has room for four nudges within the default limit", async () => {
    const { agent } = agentWith(chat(plodding), [nudgeMiddleware({ model: judge() })]);
    const result = await agent.invoke(ASK);
    expect([nudgesIn(result), result.messages.at(-1).text]).toEqual([4, PROMISE]);
  });

  it("counts the steps of an agent that is a node of a graph", async () => {
    const { agent } = agentWith(chat(plodding), [nudgeMiddleware({ model: judge() })]);
    const graph = new StateGraph(MessagesAnnotation).addNode("agent", agent.graph).addEdge(START, "agent").compile();
    expect(nudgesIn(await graph.invoke(ASK))).toBe(nudgesIn(await agent.invoke(ASK)));
  });

  it("tells the judge of the tool calls and the open to-dos", async () => {
    const model = judge();
    const todos = { name: "write_todos", args: { todos: [{ content: "Fix the parser", status: "pending" }] } };
    const { agent } = agentWith(chat(todos, PROMISE, SELECT, DONE), [todoListMiddleware(), nudgeMiddleware({ model })]);
    expect((await agent.invoke(ASK)).todos).toHaveLength(1);
    expect(model.calls[1].input).toMatchObject({
      previous_reply: PROMISE,
      calls_since_nudge: 1,
      open_todos: ["Fix the parser"],
    });
  });
});

it("gives LangChain's own middleware a classifier, also after a nudge", async () => {
  const classifier = new SaysoDecisionModel(scriptedModel({ is_risky: 0.9, model_route: "hard" }));
  const { agent, ran } = agentWith(chat("Unused"), [
    autoModeMiddleware({ classifier, tools: ["sql"] }),
    modelRouterMiddleware({
      classifier,
      instructions: "Which?",
      choices: {
        easy: { criteria: "Simple", model: chat("Unused") },
        hard: { criteria: "Hard", model: chat(DROP, PROMISE, DONE) },
      },
    }),
    nudgeMiddleware({ model: judge() }),
  ]);
  expect([(await agent.invoke(ASK)).messages.at(-1).text, ran]).toEqual([DONE, []]);
});

import {
  createAgentUIStream,
  experimental_createSteering,
  isStepCount,
  jsonSchema,
  readUIMessageStream,
  ToolLoopAgent,
} from "ai";
import { convertArrayToReadableStream, MockLanguageModelV4 } from "ai/test";
import { afterEach, describe, expect, it, vi } from "vitest";
import { NUDGE_TEXT } from "../../src/entries/nudge.js";
import { scriptedModel } from "../../src/entries/testing.js";
import { decisionTools, routeStep, toolGuard, withNudge } from "../../src/frameworks/ai-sdk.js";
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

let callCount = 0;

/** A chat model whose turns are texts, tool calls or functions of the prompt. The last one repeats. */
function chat(...turns) {
  let count = 0;
  function reply({ prompt }) {
    const given = turns[Math.min(count++, turns.length - 1)];
    const turn = typeof given === "function" ? given(prompt) : given;
    const isText = typeof turn === "string";
    const toolCall = ({ name, args }) => ({
      type: "tool-call",
      toolCallId: `c${callCount++}`,
      toolName: name,
      input: JSON.stringify(args),
    });
    return {
      content: isText ? [{ type: "text", text: turn }] : [turn].flat().map(toolCall),
      finishReason: { unified: isText ? "stop" : "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  }
  const chunksOf = (part) =>
    part.type === "text"
      ? ["start", "delta", "end"].map((at) => ({ type: `text-${at}`, id: "t", delta: part.text }))
      : part;
  return new MockLanguageModelV4({
    doGenerate: async (call) => reply(call),
    async doStream(call) {
      const { content, ...end } = reply(call);
      return { stream: convertArrayToReadableStream([...content.flatMap(chunksOf), { type: "finish", ...end }]) };
    },
  });
}

function agentWith(model, { sql, tools, ...settings } = {}) {
  const ran = [];
  const own = { inputSchema: jsonSchema({ type: "object" }), execute: async ({ query }) => ran.push(query), ...sql };
  return { ran, agent: new ToolLoopAgent({ model, tools: { sql: own, ...tools }, ...settings }) };
}

const asked = (text) => ({ id: "u", role: "user", parts: [{ type: "text", text }] });
const toolOutputs = (model) =>
  model.doGenerateCalls
    .at(-1)
    .prompt.flatMap(({ role, content }) => (role === "tool" ? content.map(({ output }) => output) : []));

/** The assistant's message as a UI has it when the stream ends. */
async function shown(agent, uiMessages) {
  const stream = await createAgentUIStream({ agent, uiMessages });
  let message = uiMessages.at(-1).role === "assistant" ? uiMessages.at(-1) : undefined;
  for await (message of readUIMessageStream({ stream, message: structuredClone(message), terminateOnError: true }));
  return message;
}

function approvedInUi(message) {
  const approve = (part) => ({ ...part, state: "approval-responded", approval: { ...part.approval, approved: true } });
  return { ...message, id: "a", parts: message.parts.map((part) => (part.approval ? approve(part) : part)) };
}

/** The history with a person's answer to the approval that the run ended on. */
function answered({ content, responseMessages }, approved) {
  const { approvalId } = content.findLast(({ type }) => type === "tool-approval-request");
  const answer = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] };
  return [{ role: "user", content: REQUEST }, ...responseMessages, answer];
}

describe("decisionTools", () => {
  const inThread = (tools, thread, ...turns) => {
    const model = chat(...turns, DONE);
    const toolsContext = thread && { decisions_submit: { thread }, decisions_status: { thread } };
    return agentWith(model, { tools, toolsContext })
      .agent.generate({ prompt: REQUEST })
      .then(() => toolOutputs(model));
  };
  const statusOf = (job_id) => ({ name: "decisions_status", args: { job_id, wait_seconds: 5 } });

  it("shows the schemas that the tools have over MCP", async () => {
    const model = chat(DONE);
    await new ToolLoopAgent({ model, tools: decisionTools() }).generate({ prompt: REQUEST });
    expect(model.doGenerateCalls[0].tools.map(({ name, inputSchema }) => [name, inputSchema])).toEqual(
      [definitions.SUBMIT, definitions.STATUS].map(({ name, inputSchema }) => [name, inputSchema]),
    );
  });

  it("keeps a job for its thread's later runs, and from another thread", async () => {
    const tools = decisionTools({ model: scriptedModel({ "*": 0.9 }) });
    const [[{ value: job }]] = await Promise.all([inThread(tools, "a", SUBMIT), inThread(tools, "b", SUBMIT)]);
    const [read, list] = await inThread(tools, "a", statusOf(job.job_id), LIST);
    expect(read.value.reply.answers).toMatchObject([{ probability: 0.9 }]);
    expect(list.value.jobs).toMatchObject([{ job_id: job.job_id }]);
    for (const other of ["b", undefined]) {
      expect(await inThread(tools, other, statusOf(job.job_id))).toEqual([
        { type: "error-text", value: expect.stringContaining("unknown job") },
      ]);
    }
  });

  it("reads a job by its id with no thread, but lists none", async () => {
    const tools = decisionTools({ model: scriptedModel() });
    const [{ value: job }] = await inThread(tools, undefined, SUBMIT);
    const [read, list] = await inThread(tools, undefined, statusOf(job.job_id), LIST);
    expect([read.value.status, list.value]).toEqual(["completed", expect.stringContaining("no thread")]);
  });
});

describe("toolGuard", () => {
  it("runs one call of a step and blocks another, with the reason", async () => {
    const model = chat([SELECT, DROP], DONE);
    const { agent, ran } = agentWith(model, { toolApproval: toolGuard({ block: BLOCK, model: dropFinder() }) });
    expect((await agent.generate({ prompt: REQUEST })).text).toBe(DONE);
    expect(ran).toEqual(["SELECT 1"]);
    expect(toolOutputs(model)).toContainEqual({ type: "execution-denied", reason: expect.stringContaining(BLOCK) });
  });

  describe.each(DOUBTS)("when the model %s", (_, doubt) => {
    it("blocks", async () => {
      quietWarnings();
      const { agent, ran } = agentWith(chat(DROP, DONE), {
        toolApproval: toolGuard({ block: BLOCK, model: scriptedModel(doubt) }),
      });
      expect([(await agent.generate({ prompt: REQUEST })).text, ran]).toEqual([DONE, []]);
    });

    it.each([true, false])("asks a person, whose %s holds in another process", async (approved) => {
      quietWarnings();
      const model = scriptedModel([doubt, { block: approved }]);
      const start = (...turns) =>
        agentWith(chat(...turns), { toolApproval: toolGuard({ block: BLOCK, model, approval: true }) });
      const [first, second] = [start(DROP), start(DONE)];
      const paused = await first.agent.generate({ prompt: REQUEST });
      await second.agent.generate({ messages: answered(paused, approved) });
      expect([first.ran, second.ran.length, model.calls.length]).toEqual([[], Number(approved), 1]);
    });
  });

  it("streams its question to a UI, and runs the call on the UI's approval", async () => {
    const model = scriptedModel([{ block: 0.4 }, { block: 1 }]);
    const { agent, ran } = agentWith(chat(DROP, DONE), {
      toolApproval: toolGuard({ block: BLOCK, model, approval: true }),
    });
    const paused = await shown(agent, [asked(REQUEST)]);
    const part = paused.parts.find(({ type }) => type === "tool-sql");
    expect([part.state, JSON.stringify(part.approval), ran]).toEqual([
      "approval-requested",
      expect.stringContaining(BLOCK),
      [],
    ]);
    expect((await shown(agent, [asked(REQUEST), approvedInUi(paused)])).parts.at(-1).text).toBe(DONE);
    expect(ran).toEqual([DROP.args.query]);
  });

  it.each([
    [[0, 0], undefined],
    [[0, 0.4], "tool-approval-request"],
    [[0.4, 1], "tool-approval-response"],
  ])("takes the strictest verdict of several guards: %j", async (answers, last) => {
    const guards = answers.map((block) => ({ block: BLOCK, model: scriptedModel({ block }), approval: true }));
    const { agent, ran } = agentWith(chat(DROP, DONE), { toolApproval: toolGuard(...guards) });
    const { content } = (await agent.generate({ prompt: REQUEST })).steps[0];
    expect([content.at(-1).type, ran.length]).toEqual(last ? [last, 0] : ["tool-result", 1]);
  });

  it.each([true, async ({ query }) => query === "SELECT 1"])(
    "keeps a tool's own needsApproval",
    async (needsApproval) => {
      const toolApproval = toolGuard({ block: BLOCK, model: dropFinder() });
      const { agent, ran } = agentWith(chat(SELECT, DONE), { toolApproval, sql: { needsApproval } });
      const paused = await agent.generate({ prompt: REQUEST });
      expect(ran).toEqual([]);
      await agent.generate({ messages: answered(paused, true) });
      expect(ran).toEqual(["SELECT 1"]);
    },
  );

  it.each([
    ["run_sql", [], 1],
    ["search", [DROP.args.query, DROP.args.query], 0],
  ])("guards every tool only while one that it names, %s, is unknown", async (name, expected, warnings) => {
    const warn = quietWarnings();
    const { agent, ran } = agentWith(chat(DROP, DROP, DONE), {
      tools: { search: { inputSchema: jsonSchema({}) } },
      prepareStep: ({ stepNumber }) => (stepNumber > 0 ? { activeTools: ["sql"] } : {}),
      toolApproval: toolGuard({ block: BLOCK, model: dropFinder(), tools: [name] }),
    });
    await agent.generate({ prompt: REQUEST });
    expect([ran, warn.mock.calls]).toEqual([expected, Array(warnings).fill([expect.stringContaining(name)])]);
  });

  it("judges a call whose approval it cannot have asked for", async () => {
    const paused = await agentWith(chat(DROP), { toolApproval: { sql: "user-approval" } }).agent.generate({
      prompt: REQUEST,
    });
    const { agent, ran } = agentWith(chat(DONE), { toolApproval: toolGuard({ block: BLOCK, model: dropFinder() }) });
    await agent.generate({ messages: answered(paused, true) });
    expect(ran).toEqual([]);
  });
});

describe("routeStep", () => {
  it.each(["generate", "stream"])("gives each turn its model and tools, asking once a turn, in %s", async (method) => {
    const [model, small, large] = [namedRoute(), chat(DONE), chat(SELECT, PROMISE, DONE)];
    const routes = { talk: { tools: [] }, work: { description: "Needs data", model: large, tools: ["sql"] } };
    const { agent } = agentWith(small, {
      tools: decisionTools(),
      prepareStep: routeStep({ model, instructions: "Which?", routes }),
    });
    const nudged = withNudge(agent, { model: judge() });
    const work = [{ role: "user", content: "work" }];
    const talk = [...work, { role: "assistant", content: DONE }, { role: "user", content: "talk" }];
    await Promise.all([work, talk].map(async (messages) => (await nudged[method]({ messages })).text));
    const offered = (each) =>
      [...each.doGenerateCalls, ...each.doStreamCalls].map(({ tools = [] }) => tools.map(({ name }) => name));
    expect([offered(small), offered(large), model.calls.length]).toEqual([[[]], [["sql"], ["sql"], ["sql"]], 2]);
  });

  it("asks at each step whose state has changed", async () => {
    const [first, second] = [chat(SELECT), chat(DONE)];
    const prepareStep = routeStep({
      model: scriptedModel([{ route: "first" }, { route: "second" }]),
      instructions: "Which?",
      routes: { first: {}, second: { model: second } },
      state: ({ messages }) => messages,
    });
    expect((await agentWith(first, { prepareStep }).agent.generate({ prompt: REQUEST })).text).toBe(DONE);
  });
});

describe("withNudge", () => {
  it("nudges an unfinished stop with the built-in judge, and lets the finished one be", async () => {
    const model = chat(SELECT, PROMISE, SELECT, DONE);
    const { text, steps } = await withNudge(agentWith(model).agent, { model: "local/stop-judge" }).generate({
      prompt: REQUEST,
    });
    expect([text, steps.length, steps[2].experimental_steeringMessages]).toEqual([
      DONE,
      4,
      [{ role: "user", content: NUDGE_TEXT }],
    ]);
  });

  it("streams the whole turn to a UI, and gives the next turn a cap of its own", async () => {
    const model = judge();
    const agent = withNudge(agentWith(chat(PROMISE)).agent, { model, maxPerTurn: 2 });
    expect(agent).toBeInstanceOf(ToolLoopAgent);
    const kinds = ({ parts }) => parts.map(({ type }) => type).filter((type) => type !== "step-start");
    const first = await shown(agent, [asked(REQUEST)]);
    expect(kinds(first)).toEqual(["text", "steering-message", "text", "steering-message", "text"]);
    expect(kinds(await shown(agent, [asked(REQUEST), { ...first, id: "a" }, asked("continue")]))).toEqual(kinds(first));
    expect(model.calls.at(-1).input.request).toBe(`${REQUEST}\n\n[later] continue`);
  });

  it.each([
    [
      "a UI's messages",
      async (agent) => shown(agent, [asked(REQUEST), approvedInUi(await shown(agent, [asked(REQUEST)]))]),
    ],
    [
      "responseMessages",
      async (agent) => agent.generate({ messages: answered(await agent.generate({ prompt: REQUEST }), true) }),
    ],
  ])("counts the nudges from before an approval, in %s", async (_, pauseAndResume) => {
    const { agent } = agentWith(chat(PROMISE, SELECT, PROMISE), { toolApproval: { sql: "user-approval" } });
    const onVerdict = vi.fn();
    await pauseAndResume(withNudge(agent, { model: judge(), maxPerTurn: 1, onVerdict }));
    expect(onVerdict.mock.calls.map(([{ reason }]) => reason)).toEqual(["unfinished", "cap"]);
  });

  it("keeps two runs at once apart, each to the hosts' cap", async () => {
    const agent = withNudge(agentWith(chat(PROMISE)).agent, { model: judge() });
    const runs = await Promise.all([agent.generate({ prompt: REQUEST }), agent.generate({ prompt: REQUEST })]);
    expect(runs.map(({ steps }) => steps.length)).toEqual([9, 9]);
  });

  it("keeps the agent's stopWhen, and the caller's callbacks and steering", async () => {
    const [own, onStart, onStepEnd, steering] = [vi.fn(), vi.fn(), vi.fn(), experimental_createSteering()];
    const { agent } = agentWith(chat(PROMISE), { stopWhen: isStepCount(3), onStepEnd: own });
    const steered = steering.steer("Start with the parser test.");
    await withNudge(agent, { model: judge() }).generate({
      prompt: REQUEST,
      onStart,
      onStepEnd,
      experimental_steering: steering,
    });
    expect([own, onStart, onStepEnd].map(({ mock }) => mock.calls.length)).toEqual([3, 1, 3]);
    expect((await steered).type).toBe("delivered");
  });

  it("lets the agent stop when the judge fails, and warns", async () => {
    const warn = quietWarnings();
    const agent = withNudge(agentWith(chat(PROMISE)).agent, { model: scriptedModel(new Error("the line is dead")) });
    expect((await agent.generate({ prompt: REQUEST })).steps).toHaveLength(1);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("the line is dead"));
  });
});

import { randomUUID } from "node:crypto";
import { describe, expect, it } from "vitest";
import { NUDGE_TEXT } from "../../nudge/wording.js";
import { eagerJudge, REPLY, REQUEST } from "../fixtures/stops.js";
import * as plugin from "./plugin.js";

const judge = eagerJudge();
const model = { providerID: "vendor", modelID: "m" };
const user = (...parts) => ({ info: { id: randomUUID(), role: "user", agent: "build", model }, parts });
const typed = (text) => user({ type: "text", text });
const agent = (text, info = {}, ...parts) => ({
  info: { id: randomUUID(), role: "assistant", agent: "build", finish: "stop", ...info },
  parts: [{ type: "reasoning", text: "Hm." }, { type: "text", text }, ...parts],
});

async function load(...messages) {
  const server = { messages, session: {}, children: [], states: {}, prompts: [], toasts: [] };
  const session = {
    get: async () => ({ data: server.session }),
    children: async () => ({ data: server.children }),
    status: async () => ({ data: server.states }),
    messages: async ({ query }) => ({ data: messages.slice(-(query.limit ?? messages.length)) }),
    async promptAsync({ body }) {
      server.prompts.push(body);
      messages.push(user(...body.parts));
    },
  };
  const { event } = await plugin.default.server({
    client: { session, tui: { showToast: async ({ body }) => server.toasts.push(body.message) } },
  });
  const properties = { sessionID: randomUUID() };
  server.idle = () => event({ event: { type: "session.idle", properties } });
  return server;
}

it("exports nothing but the plugin", () => {
  expect(Object.keys(plugin)).toEqual(["default"]);
});

it("sends one hidden prompt to the same agent and model, though the session idles twice", async () => {
  const server = await load(typed(REQUEST), agent(REPLY));
  await Promise.all([server.idle(), server.idle()]);
  expect(server.prompts).toEqual([
    { agent: "build", model, parts: [{ type: "text", text: NUDGE_TEXT, synthetic: true }] },
  ]);
  expect(server.toasts).toEqual(["nudge 1: unfinished work found (78%), continuing"]);
  expect(judge.asked).toEqual([{ request: REQUEST, reply: REPLY }]);
});

it("stops at 8, across compaction and however long the turn", async () => {
  const server = await load(typed(REQUEST));
  for (let step = 0; step < 12; step++) {
    const work = Array.from({ length: 30 }, () => agent("", { finish: "tool-calls" }));
    server.messages.push(
      user({ type: "compaction" }),
      agent("So far…", { summary: true }),
      ...work,
      agent(`Step ${step}.`),
    );
    await server.idle();
  }
  expect(server.prompts).toHaveLength(8);
  expect(judge.asked.at(-1).request).toBe(REQUEST);
});

const rejection = { type: "tool", state: { error: "The user rejected permission to use this specific tool call." } };

it.each([
  ["an abort's first idle", [agent("Half", { finish: undefined })], {}],
  ["an abort's second idle", [agent("Half", { error: { name: "MessageAbortedError" } })], {}],
  ["an API error", [agent("", { error: { name: "APIError" } })], {}],
  ["a rejected tool call", [agent("", { finish: "tool-calls" }, rejection), agent(REPLY)], {}],
  ["plan mode", [agent(REPLY, { agent: "plan" })], {}],
  ["a compaction", [agent(REPLY), user({ type: "compaction" }), agent("So far…", { summary: true })], {}],
  ["a subagent's stop", [agent(REPLY)], { session: { parentID: "main" } }],
  ["a busy subagent", [agent(REPLY)], { children: [{ id: "child" }], states: { child: { type: "busy" } } }],
])("asks no judge on %s", async (_what, messages, state) => {
  const server = Object.assign(await load(typed(REQUEST), ...messages), state);
  await server.idle();
  expect([judge.asked, server.prompts]).toEqual([[], []]);
});

it("drops the nudge if the user has typed meanwhile", async () => {
  const server = await load(typed(REQUEST), agent(REPLY));
  judge.meanwhile = () => server.messages.push(typed("No, leave it."));
  await server.idle();
  expect([judge.asked.length, server.prompts, server.toasts]).toEqual([1, [], []]);
});

it("adds to the request what was typed before the agent's message was complete", async () => {
  const aside = typed("use tabs");
  aside.info.time = { created: 1 };
  await (await load(typed(REQUEST), agent("", { time: { completed: 2 } }), aside, agent(REPLY))).idle();
  expect(judge.asked[0].request).toBe(`${REQUEST}\n\n[later] use tabs`);
});

describe("in OpenCode 2", () => {
  const said = (text) => ({ type: "user", id: randomUUID(), text });
  const replied = (more) => ({ type: "assistant", finish: "stop", content: [{ type: "text", text: REPLY }], ...more });

  async function setUp(messages, info = {}) {
    const host = { hooks: {}, sent: [], sessionID: randomUUID() };
    const session = {
      hook: async (name, handler) => Object.assign(host.hooks, { [name]: handler }),
      get: async () => info,
      context: async () => [...messages],
      synthetic: async ({ text }) => host.sent.push(text),
    };
    await plugin.default.setup({ session });
    host.idle = (background = []) => host.hooks["experimental.idle"]({ sessionID: host.sessionID, background });
    return host;
  }

  it("the request is the prompt since the last idle, with its asides", async () => {
    const host = await setUp([said("Old."), replied(), { type: "idle" }, said(REQUEST), said("use tabs"), replied()]);
    await host.idle();
    expect([host.sent, judge.asked[0].request]).toEqual([[NUDGE_TEXT], `${REQUEST}\n\n[later] use tabs`]);
  });

  it("asks no judge for a subagent, with background work, or when a compaction took the request", async () => {
    await (await setUp([said(REQUEST), replied()], { parentID: "main" })).idle();
    await (await setUp([said(REQUEST), replied()])).idle([{ kind: "shell" }]);
    await (await setUp([{ type: "compaction" }, replied()])).idle();
    expect(judge.asked).toEqual([]);
  });

  it.each(["typed", "interrupted"])("drops the nudge if the user has %s meanwhile", async (what) => {
    const messages = [said(REQUEST), replied()];
    const host = await setUp(messages);
    judge.meanwhile = () => (what === "typed" ? host.hooks.prompt(host) : messages.push({ type: "idle" }));
    await host.idle();
    expect([judge.asked.length, host.sent]).toEqual([1, []]);
  });
});

import { expect, it } from "vitest";
import { docExample } from "../../../test/doc-examples.js";
import { run, script } from "../../../test/run.js";
import { fakeEndpoint, ownHome } from "../../models/hosted/fixtures/servers.js";

// What the page leaves to its reader: a chat model that drops a table and then ends, a small one, and a tool.
const AI_SDK = `
  import { jsonSchema } from "ai";
  import { MockLanguageModelV4 } from "ai/test";
  const turn = (unified, part) => ({ content: [part], finishReason: { unified }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] });
  const drop = turn("tool-calls", { type: "tool-call", toolCallId: "1", toolName: "sql", input: '{"query":"DROP TABLE users"}' });
  const model = new MockLanguageModelV4({ doGenerate: [drop, turn("stop", { type: "text", text: "Done." })] });
  const smallModel = new MockLanguageModelV4({ doGenerate: turn("stop", { type: "text", text: "Hello." }) });
  const sql = { inputSchema: jsonSchema({}), execute: () => console.log("dropped") };
  const reply = async () => console.log((await agent.generate({ prompt: "Tidy up." })).text);`;
const LANGCHAIN = `
  import { AIMessage, fakeModel, tool } from "langchain";
  const model = fakeModel().respondWithTools([{ name: "sql", args: { query: "DROP TABLE users" } }]).respond(new AIMessage("Done."));
  const smallModel = fakeModel().respond(new AIMessage("Hello."));
  const sql = tool(() => console.log("dropped"), { name: "sql", schema: { type: "object" } });
  const reply = async () => console.log((await agent.invoke({ messages: "Tidy up." })).messages.at(-1).text);`;

it.each([
  ["nudgeMiddleware()]", LANGCHAIN, "await reply()", "Done.\n"],
  ["const agent = withNudge(", AI_SDK, "await reply()", "Done.\n"],
  ["toolsContext", AI_SDK, "console.log(model.doGenerateCalls.length)", "2\n"],
  ["send_email", `${AI_SDK} const send_email = sql;`, "", "tool-approval-request\n"],
  ["MemorySaver", LANGCHAIN, "", 'The check "Could this call destroy data?" was answered yes (100% yes).\n'],
  ["prepareStep", AI_SDK, "await reply()", "Hello.\n"],
  ["classifier", LANGCHAIN, "await reply()", "Done.\n"],
])("runs the page's example with %s", async (phrase, given, then, stdout) => {
  const fake = await fakeEndpoint({ script: { route: "chat", model_route: "data", "*": 1 } });
  ownHome({ decisions: { endpoint: fake.endpoints.decisions, model: "m" }, nudge: { model: "local/stop-judge" } });
  const example = docExample("docs/reference/agents.md", phrase);
  expect(await script([given, example, then].join("\n"))).toEqual({ code: 0, stdout, stderr: "" });
});

it.each(["ai-sdk", "langchain"])("runs examples/%s-agent.js with no key", async (name) => {
  const { code, stdout } = await run(process.execPath, [`examples/${name}-agent.js`]);
  const decisions = ["router: tickets", "guard: allow", "guard: block", "nudge: nudge", "nudge: stop"];
  expect([code, ...stdout.split("\n")]).toEqual([0, ...decisions, expect.stringContaining("Done."), ""]);
});

it.each([
  ["ai-sdk", "/^(ai|@ai-sdk|@?langchain)\\b/"],
  ["langchain", "/^(ai|langchain|@langchain.(?!core))/"],
])("loads sayso/%s without the packages %s", async (entry, absent) => {
  const hook = `export const resolve = (name, context, next) => ${absent}.test(name) ? Promise.reject(new Error(name)) : next(name, context)`;
  const source = `import { register } from "node:module";
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    console.log(Object.keys((await import("sayso/${entry}")).decisionTools()).length);`;
  expect(await script(source)).toMatchObject({ code: 0, stdout: "2\n" });
});

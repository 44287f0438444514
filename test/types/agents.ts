import { tool as langchainTool } from "@langchain/core/tools";
import { createAgentUIStream, generateText, type InferAgentUIMessage, jsonSchema, ToolLoopAgent, tool } from "ai";
import { autoModeMiddleware, createAgent, createMiddleware, fakeModel } from "langchain";
import { choice, predicate } from "sayso";
import { decisionTools, routeStep, toolGuard, withNudge } from "sayso/ai-sdk";
import * as langchain from "sayso/langchain";
import { expectTypeOf } from "vitest";
import { z } from "zod";

const block = "Could this call destroy data?";
const instructions = "What does the user want?";
const model = "vendor/model";
const search = tool({ inputSchema: jsonSchema<{ query: string }>({}), execute: async () => 1 });
const tools = { search, ...decisionTools({ model: "local" }) };

const plain = new ToolLoopAgent({
  model,
  tools,
  toolApproval: toolGuard(
    { block, approval: true, except: ["search"] },
    { block: predicate(block), state: ({ tool, messages }) => ({ tool, role: messages[0]?.role ?? "" }) },
  ),
  prepareStep: routeStep({
    instructions,
    routes: { look: { description: "To know", tools: ["search"] }, chat: { model, tools: [] } },
    minConfidence: { look: 0.5 },
    fallback: "chat",
    state: ({ messages, stepNumber }) => ({ messages, stepNumber }),
    onDecision: ({ route }) => expectTypeOf(route).toEqualTypeOf<"look" | "chat">(),
  }),
  callOptionsSchema: z.object({ thread: z.string() }),
  prepareCall: ({ options, ...call }) => ({
    ...call,
    toolsContext: { decisions_submit: options, decisions_status: options },
  }),
});
const agent = withNudge(plain, { maxPerTurn: 3, onVerdict: ({ action }) => action === "nudge" });
expectTypeOf(agent).toEqualTypeOf(plain);
expectTypeOf<InferAgentUIMessage<typeof agent>>().toEqualTypeOf<InferAgentUIMessage<typeof plain>>();
createAgentUIStream({ agent, uiMessages: [], options: { thread: "t" } });

const modelsOnly = routeStep({ instructions, routes: { easy: { model }, hard: { model } } });
generateText({ model, prompt: "Hello", tools, toolApproval: toolGuard({ block }), prepareStep: modelsOnly });
generateText({ model, prompt: "Hello", prepareStep: modelsOnly });

const misspelt = routeStep({ instructions, routes: { look: { tools: ["serach"] } } });
// @ts-expect-error a tool that the agent lacks
new ToolLoopAgent({ model, tools, prepareStep: misspelt });
// @ts-expect-error a fallback that is no route
routeStep({ instructions, routes: { easy: {}, hard: {} }, fallback: "herd" });
// @ts-expect-error a guard's question is answered yes or no
toolGuard({ block: choice("Which?", { a: null, b: null }) });
// @ts-expect-error no guard
toolGuard();
// @ts-expect-error no agent
withNudge({ model });

const find = langchainTool(async ({ query }) => query, { name: "find", schema: z.object({ query: z.string() }) });
const classifier = new langchain.SaysoDecisionModel();
const result = await createAgent({
  model: fakeModel(),
  tools: [find, ...langchain.decisionTools()],
  middleware: [
    langchain.guardMiddleware({ block, approval: "all", state: ({ messages }) => messages[0]?.text ?? "" }),
    langchain.routerMiddleware({
      instructions,
      routes: { look: { tools: [find, "decisions_submit"] }, chat: { model: fakeModel() } },
      onError: "chat",
      onDecision: ({ route }) => expectTypeOf(route).toEqualTypeOf<"look" | "chat">(),
    }),
    langchain.nudgeMiddleware(),
    createMiddleware({ name: "Visits", stateSchema: z.object({ visits: z.number().default(0) }) }),
    autoModeMiddleware({ classifier, tools: [find] }),
  ],
}).invoke({ messages: "Hello" });
expectTypeOf(result.messages.map(({ text }) => text)).toEqualTypeOf<string[]>();
expectTypeOf(result.visits).toEqualTypeOf<number>();
// @ts-expect-error the state stays typed
result.nothing;

// @ts-expect-error a route's model is a chat model, not its name
langchain.routerMiddleware({ instructions, routes: { easy: { model } } });
// @ts-expect-error a misspelt member
langchain.guardMiddleware({ block, aproval: true });

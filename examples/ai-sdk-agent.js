// An AI SDK agent with sayso's tools, guard, router and nudge. It needs no key: the embedded model makes the decisions,
// and a mock stands in for the chat model. Run it with `node examples/ai-sdk-agent.js`.
import { ToolLoopAgent, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { decisionTools, routeStep, toolGuard, withNudge } from "sayso/ai-sdk";
import { z } from "zod";

const turn = (unified, part) => ({
  content: [part],
  finishReason: { unified },
  usage: { inputTokens: {}, outputTokens: {} },
  warnings: [],
});
const say = (text) => turn("stop", { type: "text", text });
const call = (toolName, input) =>
  turn("tool-calls", { type: "tool-call", toolCallId: crypto.randomUUID(), toolName, input: JSON.stringify(input) });

// Put a real model here.
const model = new MockLanguageModelV4({
  doGenerate: [
    call("sql", { query: "SELECT body FROM tickets WHERE id = 7" }),
    call("sql", { query: "DROP TABLE tickets" }),
    say("I have read the ticket. Next I'll check whether it is urgent."),
    call("decisions_submit", {
      input: "The till is frozen, and we cannot sell anything.",
      questions: [{ type: "predicate", instructions: "Is it urgent?" }],
      background: false,
    }),
    say("Done. Ticket 7 is urgent: the till is frozen."),
  ],
});

const sql = tool({
  description: "Runs SQL on the help desk's database",
  inputSchema: z.object({ query: z.string() }),
  execute: async () => "The till is frozen, and we cannot sell anything.",
});

const agent = withNudge(
  new ToolLoopAgent({
    model,
    tools: { sql, ...decisionTools() },
    prepareStep: routeStep({
      instructions: "What does the user want?",
      routes: {
        tickets: { description: "Work on support tickets" },
        chat: { description: "Greetings and small talk", tools: [] },
      },
      onDecision: ({ route }) => console.log("router:", route),
    }),
    toolApproval: toolGuard({
      block: "Could this call destroy data?",
      tools: ["sql"],
      onVerdict: ({ action }) => console.log("guard:", action),
    }),
  }),
  { model: "local/stop-judge", onVerdict: ({ action }) => console.log("nudge:", action) },
);

const { text } = await agent.generate({ prompt: "Read ticket 7 and check whether it is urgent." });
console.log(text);

// A LangChain agent with sayso's tools, guard, router and nudge. It needs no key: the embedded model makes the decisions,
// and a mock stands in for the chat model. Run it with `node examples/langchain-agent.js`.
import { AIMessage, createAgent, fakeModel, tool } from "langchain";
import { decisionTools, guardMiddleware, nudgeMiddleware, routerMiddleware } from "sayso/langchain";
import { z } from "zod";

const isItUrgent = {
  input: "The till is frozen, and we cannot sell anything.",
  questions: [{ type: "predicate", instructions: "Is it urgent?" }],
  background: false,
};

// Put a real model here.
const model = fakeModel()
  .respondWithTools([{ name: "sql", args: { query: "SELECT body FROM tickets WHERE id = 7" } }])
  .respondWithTools([{ name: "sql", args: { query: "DROP TABLE tickets" } }])
  .respond(new AIMessage("I have read the ticket. Next I'll check whether it is urgent."))
  .respondWithTools([{ name: "decisions_submit", args: isItUrgent }])
  .respond(new AIMessage("Done. Ticket 7 is urgent: the till is frozen."));

const sql = tool(async () => "The till is frozen, and we cannot sell anything.", {
  name: "sql",
  description: "Runs SQL on the help desk's database",
  schema: z.object({ query: z.string() }),
});

const agent = createAgent({
  model,
  tools: [sql, ...decisionTools()],
  middleware: [
    routerMiddleware({
      instructions: "What does the user want?",
      routes: {
        tickets: { description: "Work on support tickets" },
        chat: { description: "Greetings and small talk", tools: [] },
      },
      onDecision: ({ route }) => console.log("router:", route),
    }),
    guardMiddleware({
      block: "Could this call destroy data?",
      tools: ["sql"],
      onVerdict: ({ action }) => console.log("guard:", action),
    }),
    nudgeMiddleware({ model: "local/stop-judge", onVerdict: ({ action }) => console.log("nudge:", action) }),
  ],
});

const { messages } = await agent.invoke({ messages: "Read ticket 7 and check whether it is urgent." });
console.log(messages.at(-1).text);

// One action on a thread that is kept in SQLite, in a process of its own: node graph.js DATABASE ACTION [VALUE]
import { Annotation, Command, interrupt, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { decisionNode } from "../../dist/langgraph.js";

const [database, action, value] = process.argv.slice(2);

const Email = Annotation.Root({
  body: Annotation(),
  decision: Annotation(),
  visited: Annotation({ reducer: (all, more) => all.concat(more), default: () => [] }),
});

const triage = decisionNode({
  name: "triage",
  into: "decision",
  instructions: "Which team should handle this email?",
  routes: { refund: "The customer wants money back", technical: "Something does not work" },
  minConfidence: 0.7,
  fallback: "escalate",
  state: (email) => email.body,
});

const graph = new StateGraph(Email)
  .addNode("read", () => ({ visited: "read" }))
  .addNode(triage.name, triage.node)
  .addNode("refund", () => ({ visited: "refund" }))
  .addNode("technical", () => ({ visited: "technical" }))
  .addNode("escalate", ({ decision }) => new Command({ goto: interrupt(decision.probabilities) }), {
    ends: ["refund", "technical"],
  })
  .addEdge(START, "read")
  .addEdge("read", "triage")
  .addConditionalEdges(triage.edge)
  .compile({ checkpointer: SqliteSaver.fromConnString(database) });

const thread = { configurable: { thread_id: "1" } };
const email = { body: "I was charged twice." };
const actions = {
  start: () => graph.invoke(email, thread),
  pause: () => graph.invoke(email, { ...thread, interruptAfter: ["triage"] }),
  update: () => graph.updateState(thread, { body: value }),
  resume: () => graph.invoke(null, thread),
  answer: () => graph.invoke(new Command({ resume: value }), thread),
};
const outcome = await actions[action]().catch((error) => ({ error: error.name, status: error.cause?.status }));
console.log(JSON.stringify(outcome));

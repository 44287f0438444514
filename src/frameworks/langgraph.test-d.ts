import { Annotation, END, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { expectTypeOf } from "vitest";
import { z } from "zod";
import { decisionEdge, decisionNode, type RouteDecision } from "./langgraph.js";

const Email = Annotation.Root({ body: Annotation<string>, decision: Annotation<RouteDecision> });
const step = () => ({});
const graph = new StateGraph(Email).addNode("read", step).addNode("refund", step).addNode("escalate", step);
const instructions = "Which team?";
const routes = { refund: null };

graph.addConditionalEdges(
  decisionEdge({
    from: "read",
    instructions,
    routes: { refund: "Wants money back", [END]: null },
    catchAll: END,
    minConfidence: 0.7,
    fallback: "escalate",
    onError: END,
    state: async (email) => {
      expectTypeOf(email.body).toEqualTypeOf<string>();
      return email.body;
    },
  }),
);
graph.addConditionalEdges(decisionEdge({ from: START, instructions, routes }));

// @ts-expect-error a mistyped route
graph.addConditionalEdges(decisionEdge({ from: "read", instructions, routes: { refund: null, escalat: null } }));
// @ts-expect-error a mistyped source
graph.addConditionalEdges(decisionEdge({ from: "raed", instructions, routes }));
// @ts-expect-error a mistyped fallback
graph.addConditionalEdges(decisionEdge({ from: "read", instructions, routes, fallback: "escalat" }));
// @ts-expect-error a mistyped error route
graph.addConditionalEdges(decisionEdge({ from: "read", instructions, routes, onError: "escalat" }));
// @ts-expect-error a mistyped catch-all
graph.addConditionalEdges(decisionEdge({ from: "read", instructions, routes, catchAll: "refun" }));
// @ts-expect-error START is no destination
graph.addConditionalEdges(decisionEdge({ from: "read", instructions, routes: { [START]: null } }));
// @ts-expect-error the state has no such member
graph.addConditionalEdges(decisionEdge({ from: "read", instructions, routes, state: (email) => email.subject }));
const mistyped = { refund: null, escalat: null };
// @ts-expect-error a mistyped route in routes that were made elsewhere
graph.addConditionalEdges(decisionEdge({ from: "read", instructions, routes: mistyped }));
declare const fromSettings: Record<string, string>;
graph.addConditionalEdges(decisionEdge({ from: "read", instructions, routes: fromSettings }));

new StateGraph(z.object({ body: z.string() }))
  .addNode("refund", step)
  .addConditionalEdges(decisionEdge({ from: START, instructions, routes, state: (email) => email.body }));
new StateGraph(new StateSchema({ body: z.string() }))
  .addNode("refund", step)
  .addConditionalEdges(decisionEdge({ from: START, instructions, routes, state: (email) => email.body }));

const inStatements = new StateGraph(Email);
inStatements.addNode("read", step);
inStatements.addConditionalEdges(decisionEdge({ from: "read", instructions, routes, state: (email) => email.body }));

const madeFirst = decisionEdge({ from: "read", instructions, routes, state: (email: { body: string }) => email.body });
graph.addConditionalEdges(madeFirst);

const triage = decisionNode({
  name: "triage",
  into: "decision",
  instructions,
  routes: { refund: null, [END]: null },
  fallback: "escalate",
  state: (email: typeof Email.State) => email.body,
});
graph.addNode(triage.name, triage.node).addConditionalEdges(triage.edge);

const astray = decisionNode({ name: "triage", into: "decision", instructions, routes: { refun: null } });
// @ts-expect-error a mistyped route
graph.addNode(astray.name, astray.node).addConditionalEdges(astray.edge);

type Triaged = Awaited<ReturnType<typeof triage.node>>["decision"];
expectTypeOf<Triaged["route"]>().toEqualTypeOf<"refund" | "escalate" | typeof END>();
expectTypeOf<RouteDecision["route"]>().toEqualTypeOf<string>();

const Typed = Annotation.Root({ body: Annotation<string>, decision: Annotation<RouteDecision<"refund">> });
const narrow = decisionNode({ name: "triage", into: "decision", instructions, routes });
new StateGraph(Typed).addNode(narrow.name, narrow.node);
// @ts-expect-error the state's decision cannot hold the fallback
expectTypeOf<Triaged>().toExtend<(typeof Typed.State)["decision"]>();

graph.addConditionalEdges(
  decisionEdge({
    from: "read",
    instructions,
    routes,
    model: (_, config) => config.configurable?.model,
    state: (email, config) => ({ body: email.body, plan: config.context?.plan }),
    metadata: (email, config) => ({ thread: config.configurable?.thread_id, length: email.body.length }),
    headers: { "x-app": "mail" },
  }),
);
// @ts-expect-error a number is no model
graph.addConditionalEdges(decisionEdge({ from: "read", instructions, routes, model: () => 4 }));

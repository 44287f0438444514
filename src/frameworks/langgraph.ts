import { type RunnableInterface, RunnableLambda } from "@langchain/core/runnables";
import type { LangGraphRunnableConfig as RunConfig } from "@langchain/langgraph";
import { isRecord, own } from "../core/records.js";
import {
  checkName,
  type END,
  GraphValidationError,
  type RouteDecision,
  type RoutingOptions,
  router,
  type START,
} from "./router.js";

export { EdgeConditionError, GraphValidationError, type RouteDecision } from "./router.js";

/** A graph that is built in separate statements knows none of its nodes by type, so there any name will do. */
type Known<Node extends string> = [Exclude<Node, typeof START>] extends [never] ? string : Node;
type Destination<Node extends string> = Exclude<Known<Node>, typeof START> | typeof END;

export interface DecisionEdgeOptions<State, Node extends string>
  extends RoutingOptions<State, Destination<Node>, Destination<Node>, RunConfig> {
  /** The node that the edge leaves, or START. */
  from: Known<Node> | typeof START;
}

/** Refuses a mistyped route in an object that was made elsewhere too, where TypeScript allows extra members. */
type OnlyKnown<Route extends string, Node extends string> = Record<Route, unknown> &
  NoInfer<Record<string extends Route ? never : Exclude<Route, Destination<Node>>, never>>;

/** What `addConditionalEdges` takes. */
export interface ConditionalEdge<State, Source extends string, To extends string = Source> {
  source: Source;
  path: RunnableInterface<State, string>;
  pathMap: Record<string, To | typeof END>;
}

/** LangGraph tells the edges that leave one node apart by their names. */
function named<State>(
  name: string,
  path: (state: State, config?: RunConfig) => Promise<string>,
): RunnableInterface<State, string> {
  return Object.assign(new RunnableLambda({ func: path }), { name });
}

/**
 * A conditional edge that a decision model steers: one call a traversal, no step added, nothing stored.
 * If the model fails, LangGraph cannot resume the edge, so with a checkpointer use `decisionNode`.
 * @example
 * graph.addConditionalEdges(decisionEdge({
 *   from: "read",
 *   instructions: "Which team should handle this email?",
 *   routes: { refund: "The customer wants money back", other: null },
 *   state: (email) => email.body,
 * }));
 */
export function decisionEdge<State, Node extends string = never, Route extends string = never>({
  from,
  ...options
}: DecisionEdgeOptions<State, NoInfer<Node>> & { routes: OnlyKnown<Route, Node> }): ConditionalEdge<State, Node> {
  checkName(from, "from");
  const { arrows, route, arrowFor } = router<State, RunConfig>(from, options);
  const path = named<State>(
    options.instructions,
    async (state, config = {}) => arrowFor(await route(state, config)) ?? "",
  );
  // The options' type has held each name to the graph's nodes.
  return { source: from as Node, path, pathMap: arrows as Record<string, Node> };
}

export interface DecisionNodeOptions<State, Name, Key, Route extends string, Other extends string>
  extends RoutingOptions<State, Route, Other, RunConfig> {
  /** The name of the node that asks. */
  name: Name;
  /** The key of the state that takes the `RouteDecision`. The state has to declare it. */
  into: Key;
}

export interface DecisionNode<State, Name extends string, Key extends string, To extends string> {
  name: Name;
  /** Asks the model, and stores the decision. */
  node(state: State, config?: RunConfig): Promise<Record<Key, RouteDecision<To>>>;
  /** Follows the stored decision's `route`, and asks nothing. */
  edge: ConditionalEdge<Partial<Record<Key, unknown>>, Name, To>;
}

/**
 * A node that asks and stores the decision, and an edge that only reads it. It survives a resume, `updateState` and
 * `interrupt()` with one model call, and later nodes can read the probabilities.
 * @example
 * const triage = decisionNode({ name: "triage", into: "decision", instructions, routes });
 * graph.addNode(triage.name, triage.node).addConditionalEdges(triage.edge);
 */
export function decisionNode<
  Name extends string,
  Key extends string,
  Route extends string,
  Other extends string = never,
  State = object,
>({
  name,
  into,
  ...options
}: DecisionNodeOptions<State, Name, Key, Route, Other>): DecisionNode<State, Name, Key, Route | Other> {
  checkName(name, "name");
  checkName(into, "into");
  const { arrows, route, arrowFor } = router<State, RunConfig>(name, options);

  async function follow(state: Partial<Record<Key, unknown>>): Promise<string> {
    const stored = own<unknown>(state, into);
    const arrow = isRecord(stored) ? arrowFor(stored) : undefined;
    if (arrow !== undefined) return arrow;
    throw new GraphValidationError(
      isRecord(stored)
        ? `"${into}.route" is ${JSON.stringify(stored.route)}, where "${name}" does not lead\nUse one of: ${[...new Set(Object.values(arrows))].join(", ")}.`
        : `the state holds no decision in "${into}"\nDeclare that key in the graph's state: LangGraph drops writes to any other.`,
    );
  }

  return {
    name,
    // A computed key loses its literal type, and a decision leads where the arrows do.
    node: async (state, config = {}) =>
      ({ [into]: await route(state, config) }) as Record<Key, RouteDecision<Route | Other>>,
    // The arrows lead to the routes, the fallback and `onError`.
    edge: { source: name, path: named(into, follow), pathMap: arrows as Record<string, Route | Other> },
  };
}

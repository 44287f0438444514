import { checkMembers } from "../../core/check-questions.js";
import { InvalidRequestError } from "../../core/errors.js";
import type { Input } from "../../core/questions.js";
import { isRecord, mapValues } from "../../core/records.js";
import { suggest } from "../../core/suggest.js";
import { isNudge } from "../../nudge/wording.js";
import { markLatestTurn } from "../../text/latest-turn.js";
import { type RouteDecision, type RoutingOptions, type RunConfig, router } from "../router.js";
import type { Said } from "./nudge.js";
import { checkFunctions, report } from "./options.js";

/** What a step runs with. What a route leaves out stays as the agent has it. */
export interface StepRoute<Model, Tool> {
  /** When to take this route. The decision model reads the route's name too. */
  description?: string;
  model?: Model;
  /** The only tools that the step is offered. */
  tools?: readonly Tool[];
}

export interface StepRouterOptions<Step, Name extends string, Model, Tool>
  extends Omit<RoutingOptions<Step, Name, NoInfer<Name>>, "routes" | "state"> {
  routes: Record<Name, StepRoute<Model, Tool>>;
  /** What the decision model reads. By default the conversation up to the latest user turn, so a turn keeps one route. */
  state?: (step: Step, config: RunConfig) => Input | Promise<Input>;
  /** Gets each decision. Without it, a failure that `onError` took is a warning of the process. */
  onDecision?: (decision: RouteDecision<NoInfer<Name>>) => unknown;
}

function checkRoutes({ routes, fallback, onError }: { routes: unknown; fallback?: string; onError?: string }): void {
  if (!isRecord(routes)) {
    throw new InvalidRequestError("there are no routes\nGive each a description, and a model or tools.");
  }
  for (const [name, route] of Object.entries(routes)) {
    checkMembers(route, ["description", "model", "tools"], `the route "${name}"`);
    if (isRecord(route) && !Array.isArray(route.tools ?? [])) {
      throw new InvalidRequestError(`the tools of the route "${name}" are not a list\nGive one: ["search"].`);
    }
  }
  for (const [member, name] of Object.entries({ fallback, onError })) {
    if (name === undefined || Object.hasOwn(routes, name)) continue;
    throw new InvalidRequestError(`${member} is none of the routes\n${suggest(String(name), Object.keys(routes))}`);
  }
}

/** Picks the route for a step of `run`. Within a run the model is asked again only when what it reads has changed. */
export function stepRouter<Message, Step extends { messages: Message[] }, Name extends string, Model, Tool>(
  options: StepRouterOptions<Step, Name, Model, Tool>,
  saidIn: (message: Message) => Said[],
): (step: Step, run: object, config?: RunConfig) => Promise<StepRoute<Model, Tool>> {
  checkRoutes(isRecord(options) ? options : { routes: undefined });
  const userSays = (message: Message): string | undefined => saidIn(message).find(({ role }) => role === "user")?.text;
  const upToLatestTurn = ({ messages }: Step): Message[] =>
    messages.slice(0, messages.findLastIndex((message) => userSays(message) !== undefined) + 1 || undefined);

  const { routes, state = upToLatestTurn, onDecision, ...routing } = options;
  checkFunctions({ state, onDecision });
  const { route } = router<Step & { input: Input }>("step", {
    ...routing,
    routes: mapValues<StepRoute<Model, Tool>, string | null>(routes, ({ description }) => description ?? null),
    state: ({ input }) => input,
  });
  const latest = new WeakMap<object, { read: string | undefined; name: Name }>();

  return async (given, run, config = {}) => {
    // A nudge travels as a user's message, but is no change of topic.
    const step = { ...given, messages: given.messages.filter((message) => !isNudge(userSays(message) ?? "")) };
    const input = await state(step, config);
    const [read, known] = [textOf(input), latest.get(run)];
    if (read !== undefined && known?.read === read) return routes[known.name];
    // The router gives one of the routes, the fallback or `onError`, and all of those are names here.
    const decision = (await route({ ...step, input }, config)) as RouteDecision<Name>;
    await report("router", decision, onDecision);
    latest.set(run, { read, name: decision.route });
    return routes[decision.route];
  };
}

/** What the model would read. Undefined for bad input, which is the router's to refuse or to send to `onError`. */
function textOf(input: Input): string | undefined {
  try {
    return JSON.stringify(markLatestTurn(input).input);
  } catch {
    return undefined;
  }
}

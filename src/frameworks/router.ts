import { type DecideOptions, decide } from "../api/decide.js";
import { checkCall } from "../core/check-call.js";
import { checkedModel } from "../core/check-model.js";
import { checkMembers, checkQuestion } from "../core/check-questions.js";
import { DecisionModelError, InvalidRequestError, messageOf, SaysoError } from "../core/errors.js";
import type { CallOptions, Source } from "../core/model.js";
import { type ChoiceQuestion, choice, type Input } from "../core/questions.js";
import { isRecord, own } from "../core/records.js";
import { suggest } from "../core/suggest.js";
import { entryFor } from "../models/learned/match.js";
import { UnknownQuestionError } from "../models/learned/unknown-question.js";
import type { ModelSpec } from "../resolve/model-choice.js";
import { markLatestTurn } from "../text/latest-turn.js";

export const START = "__start__";
export const END = "__end__";

/** A decision edge or node is wrongly set up. */
export class GraphValidationError extends SaysoError {
  override name = "GraphValidationError";
}

/** No route could be chosen, for the reason in `cause`: the model failed or refused, or it or its input is wrong. */
export class EdgeConditionError extends SaysoError {
  override name = "EdgeConditionError";
  /** The cause's HTTP status, by which LangGraph's `retryPolicy` tells what is worth another try. */
  readonly status?: number;

  constructor(
    /** The node that the edge leaves. */
    readonly from: string,
    cause: unknown,
  ) {
    super(`no route from "${from}": ${messageOf(cause)}`, { cause });
    this.status = cause instanceof DecisionModelError ? cause.status : undefined;
  }
}

/** A value, or a function that gives one for each run. */
type ForEachRun<Value, State, Config> = Value | ((state: State, config: Config) => Value | Promise<Value>);

export interface RoutingOptions<State, Route extends string, Other extends string = Route, Config = RunConfig> {
  /** A spec or a `DecisionModel`. By default, the default model. */
  model?: ForEachRun<ModelSpec | undefined, State, Config>;
  instructions: string;
  /** Each node, or END, and when to go there; null when the name says enough. The model reads the names too. */
  routes: { readonly [Name in Route]?: string | null };
  /** The route for input that fits no other. By default, one named `other`, `none` or `oos`. */
  catchAll?: NoInfer<Route>;
  /**
   * Below this confidence the run goes to `fallback`. 0 by default, also for a route that an object leaves out.
   * `"certified"` keeps only the answers that a learned file certifies, by the threshold that is in the file.
   */
  minConfidence?: number | "certified" | { readonly [Name in NoInfer<Route>]?: number };
  /** Where an unsure decision goes. The model is offered it only if it is also a route. */
  fallback?: Other;
  /** Where the run goes on an outage, a refusal or bad input. Without it the run fails, as on a wrong model or key. */
  onError?: Other;
  /** What the model reads. By default the whole state. Of a list of messages in it, the latest user turn decides. */
  state?: (state: State, config: Config) => Input | Promise<Input>;
  /** An embedded or learned model reads the start of a state that is too long for it. Otherwise that is bad input. */
  truncate?: boolean;
  /** An embedded or learned model reads mail and HTML as they are. */
  verbatim?: boolean;
  /** Notes that the journal keeps with the decision. */
  metadata?: ForEachRun<CallOptions["metadata"], State, Config>;
  /** Sent to a hosted model's endpoint. */
  headers?: ForEachRun<CallOptions["headers"], State, Config>;
}

/** One routing decision, as plain JSON. It speaks of nodes by their own names, END included. */
export interface RouteDecision<Route extends string = string> extends Partial<Source> {
  type: "sayso.decision";
  from: string;
  /** Where the run goes. */
  route: Route;
  reason: "chosen" | "unsure" | "error";
  /** The model's pick, which differs from `route` when it was unsure. Absent after an error. */
  choice?: Route;
  /** 0 after an error. */
  confidence: number;
  probabilities: Record<string, number>;
  /** The decision's id, for `label()`. */
  id?: string;
  warnings: string[];
  error?: string;
}

/** A run's config, without LangGraph's types, which a program on the AI SDK does not have. */
export interface RunConfig {
  configurable?: Record<string, unknown> | undefined;
  context?: unknown;
  signal?: AbortSignal | undefined;
  writer?: ((chunk: unknown) => void) | undefined;
}

interface Router<State, Config> {
  /** Each arrow's label and the node that it leads to. */
  arrows: Record<string, string>;
  route(state: State, config: Config): Promise<RouteDecision>;
  /** The label of the arrow that a decision takes, if there is one. */
  arrowFor(decision: Partial<Record<"route" | "reason", unknown>>): string | undefined;
}

const MEMBERS = [
  "model",
  "instructions",
  "routes",
  "catchAll",
  "minConfidence",
  "fallback",
  "onError",
  "state",
  "truncate",
  "verbatim",
  "metadata",
  "headers",
];

function reject(problem: string, fix: string): never {
  throw new GraphValidationError(`${problem}\n${fix}`);
}

export function checkName(name: unknown, member: string): void {
  if (typeof name !== "string" || name === "") reject(`${member} is not a name`, "Give it as a string.");
}

function checkOptions<State, Config>({
  routes,
  minConfidence = 0,
  ...options
}: RoutingOptions<State, string, string, Config>): void {
  if (!isRecord(routes) || Object.keys(routes).length === 0) {
    reject("there are no routes", 'Give each node a description or null: { refund: "Wants money back", other: null }.');
  }
  if ("type" in routes && routes.type === "tags" && "options" in routes && isRecord(routes.options)) {
    reject(
      "the routes are a tags question, but one route is taken",
      "Ask tags with decide(), and return the nodes that they name.",
    );
  }
  for (const route of isRecord(minConfidence) ? Object.keys(minConfidence) : []) {
    if (!Object.hasOwn(routes, route))
      reject(`minConfidence names "${route}", which is no route`, suggest(route, Object.keys(routes)));
  }
  const least: unknown[] = isRecord(minConfidence)
    ? Object.values(minConfidence).map((value) => value ?? 0)
    : [minConfidence];
  for (const value of minConfidence === "certified" ? [] : least) {
    if (typeof value === "number" && value >= 0 && value <= 1) continue;
    reject(`minConfidence is ${value}`, 'Give a number from 0 to 1, such a number for each route, or "certified".');
  }
  if (least.some((value) => value !== 0) && options.fallback === undefined) {
    reject("minConfidence is set, but there is no fallback", "Name the node that takes unsure decisions.");
  }
  for (const member of ["fallback", "onError"] as const) {
    if (options[member] !== undefined) checkName(options[member], member);
  }
  if ([...Object.keys(routes), options.fallback, options.onError].includes(START)) {
    reject("START is no destination", "Route to a node, or to END.");
  }
  if (options.catchAll !== undefined && !Object.hasOwn(routes, options.catchAll)) {
    reject("catchAll is none of the routes", suggest(String(options.catchAll), Object.keys(routes)));
  }
  if (options.state !== undefined && typeof options.state !== "function") {
    reject("state is not a function", "Give one that picks the text, such as (email) => email.body.");
  }
}

/** The first of `words` that names no route, or else the last with enough added to it. */
function freeWord(words: readonly string[], routes: object): string {
  const free = words.find((word) => !Object.hasOwn(routes, word));
  return free ?? freeWord([`${words.at(-1)}!`], routes);
}

function questionFor<State, Config>(
  { instructions, routes, catchAll }: RoutingOptions<State, string, string, Config>,
  endWord: string,
): ChoiceQuestion {
  const optionFor = (node: string): string => (node === END ? endWord : node);
  const options = Object.entries(routes).map(([node, description]) => [optionFor(node), description ?? null]);
  return choice<string>(instructions, Object.fromEntries(options), { catchAll: catchAll && optionFor(catchAll) });
}

/** A redirect, a wrong address or an unknown model. */
const WRONG_PLACE = [301, 302, 307, 308, 404, 405, 501];

// An unknown model may get the same 400 as a bad text.
const BLAMES_SETUP = /(?:unknown|invalid|no such) model|model.* (?:not found|does not exist)|^question "/i;

/** The programmer's mistake, which every run would meet, and which `onError` would therefore hide. */
function isSetupFault(error: unknown): boolean {
  // A model of the user's own throws whatever its client does.
  if (!(error instanceof DecisionModelError))
    return error instanceof SaysoError && !(error instanceof InvalidRequestError);
  if (error instanceof UnknownQuestionError || error.kind === "auth") return true;
  return WRONG_PLACE.includes(error.status ?? 0) || (!error.retryable && BLAMES_SETUP.test(error.message));
}

/** Without a certificate, every run would go to the fallback, and nothing would say why. */
async function checkCertified(spec: ModelSpec | undefined, question: ChoiceQuestion): Promise<void> {
  const { id, info } = await (await import("../resolve/resolve-model.js")).resolveModel({ model: spec });
  if (entryFor(info?.certificates ?? [], "route", question)) return;
  reject(
    `minConfidence is "certified", but ${id} has no certificate for this question`,
    "Get one with `sayso learn --max-error` or `sayso certify`, or give minConfidence a number.",
  );
}

type Run = Pick<DecideOptions, "model" | "metadata" | "headers" | "truncate" | "verbatim" | "signal">;

function checkRun({ model, ...call }: Run): void {
  if (model !== undefined && typeof model !== "string") checkedModel(model, "the router's model");
  checkCall(call);
}

/** What `check` finds is the programmer's mistake, and no bad input. */
function asSetup(check: () => void): void {
  try {
    check();
  } catch (error) {
    throw error instanceof InvalidRequestError ? new GraphValidationError(error.message) : error;
  }
}

const isForEachRun = <Value, State, Config>(
  given: ForEachRun<Value, State, Config>,
): given is (state: State, config: Config) => Value | Promise<Value> => typeof given === "function";

const fixed = <Value, State, Config>(given: ForEachRun<Value, State, Config>): Value | undefined =>
  isForEachRun(given) ? undefined : given;

/** What `decisionEdge` and `decisionNode` share: one choice a traversal, and the route that follows from it. */
export function router<State, Config extends RunConfig = RunConfig>(
  from: string,
  options: RoutingOptions<State, string, string, Config>,
): Router<State, Config> {
  checkOptions(options);
  const { model, routes, minConfidence = 0, fallback, onError, truncate, verbatim, metadata, headers } = options;
  const endWord = freeWord(["finish", "end", "stop"], routes);
  const nodeFor = (option: string): string => (option === endWord ? END : option);
  const questions = { route: questionFor(options, endWord) };
  asSetup(() => {
    checkMembers(options, MEMBERS, "the router");
    checkRun({ model: fixed(model), metadata: fixed(metadata), headers: fixed(headers), truncate, verbatim });
    checkQuestion(questions.route, "the router's question");
  });
  const sideArrows = [
    { reason: "unsure", label: freeWord(["unsure"], routes), node: fallback },
    { reason: "error", label: freeWord(["error"], routes), node: onError },
  ];

  const head = { type: "sayso.decision", from } as const;

  async function isSure(pick: string, confidence: number, { certified }: Source, run: Run): Promise<boolean> {
    if (typeof minConfidence === "number") return confidence >= minConfidence;
    if (minConfidence !== "certified") return confidence >= (own(minConfidence, pick) ?? 0);
    if (!certified) await checkCertified(run.model, questions.route);
    return certified === true;
  }

  async function decisionOn(state: unknown, run: Run): Promise<RouteDecision> {
    try {
      const { input, warnings: leftOut } = markLatestTurn(state);
      const { id, answers, sources, warnings } = await decide({ ...run, input, questions, origin: "edge" });
      const { confidence } = answers.route;
      const pick = nodeFor(answers.route.choice);
      const shares = Object.entries(answers.route.probabilities).map(([option, p]) => [nodeFor(option), p]);
      const unsure = fallback !== undefined && !(await isSure(pick, confidence, sources.route, run));
      return {
        ...head,
        ...(unsure ? { route: fallback, reason: "unsure" } : { route: pick, reason: "chosen" }),
        choice: pick,
        confidence,
        probabilities: Object.fromEntries(shares),
        ...sources.route,
        id,
        warnings: [...leftOut, ...warnings],
      };
    } catch (error) {
      run.signal?.throwIfAborted();
      if (onError === undefined || isSetupFault(error)) throw new EdgeConditionError(from, error);
      const noAnswer = { confidence: 0, probabilities: {}, warnings: [] };
      return { ...head, route: onError, reason: "error", ...noAnswer, error: messageOf(error) };
    }
  }

  return {
    arrows: Object.fromEntries([
      ...Object.keys(routes).map((node) => [node, node]),
      ...sideArrows.flatMap(({ label, node }) => (node === undefined ? [] : [[label, node]])),
    ]),
    async route(state, config) {
      const now = async <Value>(given: ForEachRun<Value, State, Config>): Promise<Value> =>
        isForEachRun(given) ? given(state, config) : given;
      const chosen = { model: await now(model), metadata: await now(metadata), headers: await now(headers) };
      asSetup(() => checkRun(chosen));
      const run = { ...chosen, truncate, verbatim, signal: config.signal };
      const decision = await decisionOn(options.state ? await options.state(state, config) : state, run);
      config.writer?.(decision);
      return decision;
    },
    arrowFor({ route, reason }) {
      if (typeof route !== "string") return undefined;
      const side = sideArrows.find(
        (arrow) => arrow.node === route && (arrow.reason === reason || !Object.hasOwn(routes, route)),
      );
      return side?.label ?? (Object.hasOwn(routes, route) ? route : undefined);
    },
  };
}

import type { LanguageModelLike } from "@langchain/core/language_models/base";
import type { BaseMessage } from "@langchain/core/messages";
import { InvalidRequestError } from "../../core/errors.js";
import { suggest } from "../../core/suggest.js";
import { type StepRouterOptions, stepRouter } from "../agents/step-router.js";
import { saidIn } from "./messages.js";
import { type AgentState, uniqueName, type WrapHook } from "./middleware.js";
import { nameOf, namesBehind, narrowed } from "./offered-tools.js";

/** A tool of the agent's, or its name. */
type Tool = string | object;

export type RouterMiddlewareOptions<Name extends string = string> = StepRouterOptions<
  AgentState,
  Name,
  LanguageModelLike,
  Tool
>;

interface RouterMiddleware {
  name: string;
  wrapModelCall: WrapHook<{ tools: readonly object[] }>;
}

function among(offered: readonly object[], wanted: readonly Tool[]): object[] {
  const names = namesBehind(offered);
  for (const name of wanted) {
    if (typeof name !== "string" || names.includes(name)) continue;
    throw new InvalidRequestError(`a route names the tool "${name}", which the agent lacks\n${suggest(name, names)}`);
  }
  return narrowed(offered, (tool) => wanted.includes(tool) || wanted.includes(nameOf(tool)));
}

/**
 * Picks the model, or the active tools, for a step.
 * @example routerMiddleware({ instructions: "How hard is it?", routes: { easy: { model: small }, hard: { model: large } } })
 */
export function routerMiddleware<const Name extends string>(options: RouterMiddlewareOptions<Name>): RouterMiddleware {
  const routeFor = stepRouter<BaseMessage, AgentState, Name, LanguageModelLike, Tool>(options, saidIn);
  for (const name of Object.keys(options.routes)) {
    // The keys of the routes are their names.
    if (typeof options.routes[name as Name].model !== "string") continue;
    throw new InvalidRequestError(
      `the model of the route "${name}" is a string\nGive a chat model: await initChatModel(…).`,
    );
  }
  return {
    name: uniqueName("SaysoRouter"),
    async wrapModelCall(request, handler) {
      const { state, runtime } = request;
      // A run has one `writer`.
      const { model, tools } = await routeFor(state, runtime.writer ?? runtime, runtime);
      return handler({ ...request, ...(model && { model }), ...(tools && { tools: among(request.tools, tools) }) });
    },
  };
}

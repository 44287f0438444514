import { type BaseMessage, type ToolCall, ToolMessage } from "@langchain/core/messages";
import { ensureConfig } from "@langchain/core/runnables";
import { InvalidRequestError } from "../../core/errors.js";
import { isRecord } from "../../core/records.js";
import { blockedText, type GuardOptions, type GuardVerdict, guard, unknownToolText } from "../agents/guard.js";
import { type HookRequest, uniqueName, type WrapHook } from "./middleware.js";
import { namesBehind } from "./offered-tools.js";

interface GuardMiddleware {
  name: string;
  wrapModelCall: WrapHook<{ tools: readonly object[] }>;
  wrapToolCall: WrapHook<{ toolCall: ToolCall }, ToolMessage>;
}

const CANNOT_ASK = `sayso's guard could ask nobody, and blocked a call\nGive the agent a checkpointer, and no version "v1".`;

/** With `version: "v1"` a step's calls run as one task, in which a resume could give one call the answer for another. */
const callsShareTask = (): boolean => String(ensureConfig().metadata?.langgraph_path).startsWith("__pregel_pull");

/** A resume runs a tool's hooks again from the start, but takes a task's result from the checkpoint. */
async function once(judge: () => Promise<GuardVerdict>, { runtime }: HookRequest): Promise<GuardVerdict> {
  if (runtime.configurable?.thread_id === undefined || callsShareTask()) return judge();
  const { task } = await import("@langchain/langgraph");
  return task("sayso_guard", judge)();
}

/** LangChain's own approval step, for this one call. */
async function approvalStep({ tool, message }: GuardVerdict): Promise<GuardMiddleware["wrapToolCall"]> {
  const { humanInTheLoopMiddleware } = await import("langchain");
  const { wrapToolCall } = humanInTheLoopMiddleware({
    interruptMode: "per_call",
    interruptOn: { [tool]: { allowedDecisions: ["approve", "edit", "reject", "respond"], description: message } },
  });
  // The hook is there in this mode, and takes the request that LangChain gave us.
  const ask = wrapToolCall as GuardMiddleware["wrapToolCall"];
  // The run's context is withheld, since an `interruptOn` in it would replace ours.
  return (request, handler) =>
    ask({ ...request, runtime: {} }, (approved) => handler({ ...approved, runtime: request.runtime }));
}

/**
 * LangChain hands a tool's error to the agent, but once any middleware wraps the call, only a `ToolInvocationError`.
 * It is thrown, not answered, so that middleware around the guard can still retry the call.
 */
async function forTheAgent(
  error: unknown,
  { toolCall, runtime }: { toolCall: ToolCall } & HookRequest,
): Promise<unknown> {
  const { MiddlewareError, ToolInvocationError } = await import("langchain");
  const { isGraphBubbleUp } = await import("@langchain/langgraph");
  const isKnown = MiddlewareError.isInstance(error) || ToolInvocationError.isInstance(error) || isGraphBubbleUp(error);
  if (isKnown || runtime.signal?.aborted) return error;
  // The words are LangChain's for an unguarded tool. This class's own would show the agent the stack.
  return Object.assign(new ToolInvocationError(error, toolCall), { message: `${error}\n Please fix your mistakes.` });
}

/**
 * Asks a question about each tool call before it runs. An agent may have several.
 * @example createAgent({ model, tools, middleware: [guardMiddleware({ block: "Could this call destroy data?" })] })
 */
export function guardMiddleware(options: GuardOptions<BaseMessage>): GuardMiddleware {
  const { covers, judge } = guard(options);
  return {
    name: uniqueName("SaysoGuard"),
    async wrapModelCall(request, handler) {
      const offered = namesBehind(request.tools);
      const unknown = options.tools?.find((name) => !offered.includes(name));
      if (unknown !== undefined) throw new InvalidRequestError(unknownToolText(unknown, offered));
      return handler(request);
    },
    async wrapToolCall(request, next) {
      async function handler(call: typeof request) {
        try {
          return await next(call);
        } catch (error) {
          throw await forTheAgent(error, call);
        }
      }
      const { id = "", name, args } = request.toolCall;
      if (!covers(name)) return handler(request);
      const call = { tool: name, arguments: args, messages: request.state.messages };
      const verdict = await once(() => judge(call, request.runtime.signal), request);
      if (verdict.action === "allow") return handler(request);
      const blocked = new ToolMessage({ name, content: blockedText(verdict), tool_call_id: id, status: "error" });
      if (verdict.action === "block") return blocked;
      try {
        if (!callsShareTask()) return await (await approvalStep(verdict))(request, handler);
      } catch (error) {
        if (!isRecord(error) || error.lc_error_code !== "MISSING_CHECKPOINTER") throw error;
      }
      process.emitWarning(CANNOT_ASK);
      return blocked;
    },
  };
}

import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { NUDGE_TEXT } from "../../nudge/wording.js";
import { type NudgeOptions, nudger } from "../agents/nudge.js";
import { saidIn } from "./messages.js";
import type { AgentState, Runtime, WrapHook } from "./middleware.js";
import { stepsByRun } from "./steps.js";

interface NudgeMiddleware {
  name: string;
  wrapModelCall: WrapHook<unknown, AIMessage>;
  afterAgent: {
    canJumpTo: "model"[];
    hook(state: AgentState, runtime: Runtime): Promise<(AgentState & { jumpTo: "model" }) | undefined>;
  };
}

const OUT_OF_STEPS = "I ran out of steps before the work was finished.";

/** The agent has ended on a reply of its own, and not on a tool's result or a structured response. */
function hasStopped(state: AgentState & { structuredResponse?: unknown }): boolean {
  const last = state.messages.at(-1);
  return AIMessage.isInstance(last) && !last.tool_calls?.length && state.structuredResponse === undefined;
}

/**
 * Nudges an agent to carry on when it stops with work undone. A run that it has nudged ends before the recursion limit.
 * @example createAgent({ model, tools, middleware: [nudgeMiddleware()] })
 */
export function nudgeMiddleware(options: NudgeOptions = {}): NudgeMiddleware {
  const { shouldNudge } = nudger(options);
  const stepsOf = stepsByRun();
  return {
    name: "SaysoNudge",
    async wrapModelCall(request, handler) {
      const steps = stepsOf(request.runtime);
      steps.modelIsCalled();
      const reply = await handler(request);
      const wantsTools = AIMessage.isInstance(reply) && Boolean(reply.tool_calls?.length);
      if (!steps.nudged || !wantsTools || steps.hasRoomForTools()) return reply;
      // Without the nudge this run would have returned, so it must not now end in an error.
      return new AIMessage({ id: reply.id, content: OUT_OF_STEPS, usage_metadata: reply.usage_metadata });
    },
    afterAgent: {
      canJumpTo: ["model"],
      async hook(state, runtime) {
        if (!hasStopped(state)) return undefined;
        const steps = stepsOf(runtime);
        steps.agentHasStopped();
        const run = { signal: runtime.signal, room: steps.hasRoomForTools(1) };
        if (!(await shouldNudge(state.messages.flatMap(saidIn), run))) return undefined;
        steps.nudged = true;
        return { messages: [new HumanMessage(NUDGE_TEXT)], jumpTo: "model" };
      },
    },
  };
}

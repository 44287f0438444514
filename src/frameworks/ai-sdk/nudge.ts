import type { ModelMessage, StepResult, ToolLoopAgent, ToolSet } from "ai";
import { InvalidRequestError } from "../../core/errors.js";
import { NUDGE_TEXT } from "../../nudge/wording.js";
import { type NudgeOptions, type Nudger, nudger, type Said } from "../agents/nudge.js";
import { saidIn } from "./messages.js";

type AnyAgent = ToolLoopAgent<never, ToolSet>;
type Call = Parameters<AnyAgent["generate"]>[0];

/** The agent has ended its reply by itself, and waits for no tool. */
const hasStopped = ({ finishReason, toolCalls }: StepResult<ToolSet>): boolean =>
  finishReason === "stop" && toolCalls.every(({ providerExecuted }) => providerExecuted);

/** `responseMessages` leaves nudges out. One was there wherever the agent speaks twice in a row. */
const withLostNudges = (messages: readonly ModelMessage[]): ModelMessage[] =>
  messages.flatMap((message, at): ModelMessage[] =>
    message.role === "assistant" && messages[at - 1]?.role === "assistant"
      ? [{ role: "user", content: NUDGE_TEXT }, message]
      : [message],
  );

/** One call's parameters, with the steering and the callbacks that nudge it. The caller's own still work. */
async function nudged(call: Call, { shouldNudge }: Nudger): Promise<Call> {
  const steering = call.experimental_steering ?? (await import("ai")).experimental_createSteering();
  const conversation: Said[] = [];
  return {
    ...call,
    experimental_steering: steering,
    onStart(event) {
      for (const said of withLostNudges(event.messages).flatMap(saidIn)) conversation.push(said);
      return (call.onStart ?? call.experimental_onStart)?.(event);
    },
    async onStepEnd(step) {
      const added = [...(step.experimental_steeringMessages ?? []), ...step.response.messages];
      conversation.push(...added.flatMap(saidIn));
      try {
        await (call.onStepEnd ?? call.onStepFinish)?.(step);
      } finally {
        const nudge = hasStopped(step) && (await shouldNudge(conversation, { signal: call.abortSignal }));
        // Not awaited: it settles only once the next step has begun.
        if (nudge) void steering.steer(NUDGE_TEXT);
      }
    },
  };
}

/**
 * The same agent, nudged to carry on when it stops with work undone. It is still a `ToolLoopAgent`.
 * @example const agent = withNudge(new ToolLoopAgent({ model, tools }));
 */
export function withNudge<Agent extends { readonly version: "agent-v1"; readonly settings: object }>(
  agent: Agent,
  options: NudgeOptions = {},
): Agent {
  if (!agent?.settings) {
    throw new InvalidRequestError("withNudge() takes a ToolLoopAgent\nNo other agent can be steered while it runs.");
  }
  const nudge = nudger(options);
  // Nothing here depends on the agent's own types of tools, options and output.
  const inner = agent as unknown as AnyAgent;
  return Object.assign(Object.create(agent), {
    generate: async (call: Call) => inner.generate(await nudged(call, nudge)),
    stream: async (call: Call) => inner.stream(await nudged(call, nudge)),
  });
}

import { type JudgeStopOptions, judgeStop } from "../../api/nudge.js";
import { checkMembers } from "../../core/check-questions.js";
import { argumentOf, type ToolCall, todosIn } from "../../nudge/actions.js";
import type { Stop } from "../../nudge/policy.js";
import { requestOf } from "../../nudge/request.js";
import type { Verdict } from "../../nudge/verdict.js";
import { isNudge } from "../../nudge/wording.js";
import { checkFunctions, report } from "./options.js";

export interface NudgeOptions extends Omit<JudgeStopOptions, "signal"> {
  /** Gets the verdict on each stop. Without it, a failure of the judge is a warning of the process. */
  onVerdict?: (verdict: Verdict) => unknown;
}

/** A message of the user's or the agent's. */
export interface Said {
  role: "user" | "assistant";
  text: string;
  calls?: readonly { name: string; input: unknown }[];
}

/** The stop that a conversation ends in. Its turn's nudges are counted from the messages, so no run shares any state. */
export function stopIn(conversation: readonly Said[]): Stop {
  const start = conversation.findLastIndex(({ role, text }) => role === "user" && !isNudge(text));
  const nudges: string[] = [];
  const calls: ToolCall[] = [];
  let todos: string[] | undefined;
  let reply = "";
  for (const said of conversation.slice(start + 1)) {
    if (said.role === "user") nudges.push(reply);
    reply = said.role === "user" ? "" : said.text;
    for (const { name, input } of said.calls ?? []) {
      calls.push({ name, argument: argumentOf(input), afterNudge: nudges.length });
      todos = todosIn(name, input) ?? todos;
    }
  }
  const typed = conversation.filter(({ role }) => role === "user").map(({ text }) => text);
  // A message without words is a picture, and an earlier request does not stand in for it.
  const request = conversation[start]?.text.trim() ? requestOf(typed) : "";
  return { request, reply, nudges, calls, todos };
}

export interface Nudger {
  /** Whether to nudge an agent that has just stopped. Without `room` for more steps, the turn is at its cap. */
  shouldNudge(conversation: readonly Said[], run: { signal?: AbortSignal; room?: boolean }): Promise<boolean>;
}

export function nudger(options: NudgeOptions): Nudger {
  checkMembers(options, ["model", "threshold", "maxPerTurn", "timeoutMs", "onVerdict"], "the nudge");
  const { onVerdict, ...policy } = options;
  checkFunctions({ onVerdict });
  return {
    async shouldNudge(conversation, { signal, room = true }) {
      const verdict = await judgeStop(stopIn(conversation), { ...policy, ...(!room && { maxPerTurn: 0 }), signal });
      await report("nudge", verdict, onVerdict);
      return verdict.action === "nudge";
    },
  };
}

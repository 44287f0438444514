import { handleStop, type StopResponse } from "../../api/handle-stop.js";
import { messageOf } from "../../core/errors.js";
import { lastTurn, type Step, stopOf } from "../conversation.js";
import { at, listAt, stringAt, wordsOf } from "../payload.js";
import { typedPart } from "../typed.js";
import { addFlags, overridesFrom } from "./flags.js";
import type { ModApi, Stopping } from "./mod-api.js";
import { watchPlanMode } from "./plan-mode.js";
import { addTools } from "./tools.js";

const STARTS_JOB = /^(?:monitor_command|schedule_wakeup|cron_create)$/;
const ENDS_JOB = /^(?:(?:shell|task|agent)_output|kill_shell|task_stop|cron_delete)$/;

function* steps(messages: readonly unknown[]): Generator<Step> {
  // A mod cannot list the background jobs, so one counts as pending until the agent has collected or ended one.
  let collected = 0;
  for (let index = messages.length - 1; index >= 0; index--) {
    const [role, content, meta] = ["role", "content", "meta"].map((name) => at(messages, index, name));
    const message = { id: stringAt(meta, "messageId") ?? String(index), text: wordsOf(content) };
    if (role === "assistant") yield { type: "reply", ...message };
    for (const call of listAt(content)
      .filter((block) => at(block, "type") === "tool_use")
      .reverse()) {
      const name = stringAt(call, "name") ?? "";
      yield { type: "call", name, input: at(call, "input") };
      if (ENDS_JOB.test(name) || at(call, "input", "stop")) collected++;
      else if ((STARTS_JOB.test(name) || at(call, "input", "run_in_background")) && --collected < 0) {
        yield { type: "hold", reason: "background" };
      }
    }
    const source = stringAt(meta, "source") ?? "user";
    const typed = (source === "user" || source === "steering") && !at(meta, "isMeta") && !at(meta, "isSummary");
    const sent = typedPart(message.text) || listAt(content).some((block) => at(block, "type") === "image");
    if (role === "user" && typed && sent) yield { type: "request", ...message, aside: source === "steering" };
    if (source === "stop_hook") yield { type: "feedback", text: message.text };
  }
}

/** The nudge and the decision tools, as a mod of Command Code. */
export default function sayso(cmd: ModApi): void {
  addFlags(cmd);
  addTools(cmd);
  const isPlanning = watchPlanMode(cmd);

  async function decide({ state, lastAssistantText }: Stopping, signal?: AbortSignal): Promise<Partial<StopResponse>> {
    try {
      const stop = stopOf(lastTurn(steps(state.messages)), {
        host: "command-code",
        sessionId: state.sessionId,
        reply: lastAssistantText,
        skip: state.interrupted ? "interrupted" : isPlanning() ? "plan" : undefined,
      });
      return await handleStop(stop, { ...overridesFrom(cmd), signal });
    } catch (error) {
      return { notice: `nudge skipped: ${messageOf(error)}` };
    }
  }

  cmd.hooks({
    async onStop(stopping, context) {
      const { nudge, notice } = await decide(stopping, context?.signal);
      if (notice) cmd.ui.notify(notice);
      return nudge ? { continue: true, reason: nudge } : undefined;
    },
  });
}

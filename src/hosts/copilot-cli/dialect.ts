import { lastTurn, type Step, stopOf } from "../conversation.js";
import type { Dialect } from "../hook/dialect.js";
import { onceWritten, rowsBackward } from "../hook/transcript.js";
import { at, listAt, stringAt } from "../payload.js";

const RUNNING_SHELL = /<command (?:started in background with shellId: (\S+)>|with shellId: (\S+) is still running)/;
const ENDED_SHELL = /shellId: (\S+) (?:completed|stopped)/;

/** The background job that an event starts or ends. */
function jobOf(type: unknown, data: unknown): { started?: unknown; ended?: unknown } {
  if (type === "subagent.started") return { started: at(data, "toolCallId") };
  if (type === "subagent.completed" || type === "subagent.failed") return { ended: at(data, "toolCallId") };
  if (type === "session.schedule_created") return { started: at(data, "id") };
  if (type === "session.schedule_cancelled") return { ended: at(data, "id") };
  if (type === "system.notification") return { ended: at(data, "kind", "shellId") };
  const ending = stringAt(data, "result", "content")?.slice(-500) ?? "";
  const running = RUNNING_SHELL.exec(ending);
  return { started: running?.[1] ?? running?.[2], ended: ENDED_SHELL.exec(ending)?.[1] };
}

/** The rows, where a hook's feedback, which is recorded as the user's message, has been given a `source`. */
function* withFeedbackMarked(rows: Iterable<unknown>): Generator<unknown> {
  // A message, and the rows between it and the message before.
  let held: unknown[] = [];
  for (const row of rows) {
    const type = at(row, "agentId") ? undefined : at(row, "type");
    const feedback = type === "hook.end" && stringAt(row, "data", "output", "reason")?.trim();
    if (feedback && stringAt(held[0], "data", "content")?.includes(feedback)) {
      held[0] = { type: "user.message", data: { source: "hook", content: feedback } };
    }
    if (type === "user.message" || type === "assistant.message") {
      yield* held;
      held = [];
    }
    if (type === "user.message" || held.length > 0) held.push(row);
    else yield row;
  }
  yield* held;
}

function* steps(rows: Iterable<unknown>): Generator<Step> {
  const endedJobs = new Set<unknown>();
  let replied = false;
  for (const row of withFeedbackMarked(rows)) {
    const [type, data, id] = [at(row, "type"), at(row, "data"), stringAt(row, "id")];
    const { started, ended } = jobOf(type, data);
    endedJobs.add(ended);
    if (started !== undefined && !endedJobs.has(started)) yield { type: "hold", reason: "background" };
    // A subagent writes to its parent's transcript.
    if (at(row, "agentId")) continue;
    const text = stringAt(data, "content") ?? "";
    if (type === "assistant.message" && listAt(data, "toolRequests").length === 0) {
      replied = true;
      yield { type: "reply", id, text };
    } else if (type === "user.message") {
      if (at(data, "agentMode") === "plan") yield { type: "hold", reason: "plan" };
      yield at(data, "source") || at(data, "isAutopilotContinuation")
        ? { type: "feedback", text }
        : { type: "request", id, text, aside: at(data, "delivery") === "steering" };
    } else if (type === "tool.execution_start") {
      yield { type: "call", name: stringAt(data, "toolName"), input: at(data, "arguments") };
    } else if (type === "abort" || at(data, "result", "kind") === "denied-interactively-by-user") {
      yield { type: "hold", reason: "interrupted" };
    } else if (type === "session.error" && !replied) yield { type: "hold", reason: "error" };
  }
}

const timeOf = (value: unknown): number => (typeof value === "string" ? Date.parse(value) : Number(value));

/** The rows before the one that announces this call of the hook; none until the host has written it. */
function* beforeCall(rows: Iterable<unknown>, time: number): Generator<unknown> {
  let found = false;
  for (const row of rows) {
    if (found) yield row;
    else if (at(row, "type") === "hook.start") {
      const called = timeOf(at(row, "data", "input", "timestamp"));
      if (called < time && !at(row, "agentId")) return;
      found = called === time;
    }
  }
}

export const copilotCli: Dialect = {
  // The second form is for a hook that it found in Claude Code's settings.
  recognises: (payload) =>
    ("stopReason" in payload && "transcriptPath" in payload) ||
    (payload.hook_event_name === "Stop" && "stop_reason" in payload && !("last_assistant_message" in payload)),
  async read(payload) {
    const stated = {
      host: "copilot-cli",
      sessionId: stringAt(payload, "sessionId") ?? stringAt(payload, "session_id"),
    };
    if (payload.agentId || payload.agent_id) return stopOf(lastTurn([]), { ...stated, skip: "subagent" });
    if ((payload.stopReason ?? payload.stop_reason) !== "end_turn") {
      return stopOf(lastTurn([]), { ...stated, skip: "error" });
    }
    const path = stringAt(payload, "transcriptPath") ?? stringAt(payload, "transcript_path");
    const turn = await onceWritten(
      () => lastTurn(steps(beforeCall(rowsBackward(path), timeOf(payload.timestamp)))),
      ({ lags }) => !lags,
    );
    // If that row never comes, the last reply on record will do: one that was judged before counts as a duplicate.
    return stopOf(turn.lags ? lastTurn(steps(rowsBackward(path))) : turn, stated);
  },
  // It drops `systemMessage`. It shows the reason, and a progress line.
  answer: ({ nudge, notice }) =>
    nudge ? { decision: "block", reason: `${notice}\n${nudge}` } : { type: "progress", message: notice },
};

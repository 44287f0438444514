import { isOpen } from "../../nudge/actions.js";
import type { SkipReason } from "../../nudge/verdict.js";
import { lastTurn, type Step, stopOf } from "../conversation.js";
import type { Dialect, Payload } from "../hook/dialect.js";
import { onceWritten, rowsBackward } from "../hook/transcript.js";
import { at, listAt, stringAt, wordsOf } from "../payload.js";
import { typedPart } from "../typed.js";

const INTERRUPTION = /^(?:\[Request interrupted by user|The user doesn't want to (?:proceed|take this action))/;
const NOT_TYPED = /^<(?:local-command|bash)-\w+>/;
const TOOL_OUTPUT = /^(?!.*The user doesn't want).*"type": ?"tool_result"/;

const tagged = (text: string, tag: string): string | undefined =>
  text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0];

const isRejection = (block: unknown): boolean =>
  at(block, "is_error") === true && INTERRUPTION.test(wordsOf(at(block, "content")));

/** A row of type `user` is seldom the user's. `next` is the one after it, which tells what a slash command did. */
function userStep(row: unknown, next: unknown, turnId: string | undefined): Step | undefined {
  const blocks = listAt(row, "message", "content");
  const text = typedPart(wordsOf(at(row, "message", "content")));
  if (INTERRUPTION.test(text) || blocks.some(isRejection)) return { type: "hold", reason: "interrupted" };
  if (blocks.some((block) => at(block, "type") === "tool_result")) return undefined;
  const origin = stringAt(row, "origin", "kind") ?? "human";
  if (origin !== "human" || text.startsWith("<task-notification>")) return { type: "wake" };
  if (at(row, "rowSource") === "hook" || text.startsWith("Stop hook feedback:")) return { type: "feedback", text };
  if (at(row, "isMeta") || at(row, "isCompactSummary") || at(row, "rowSource") === "harness") return undefined;
  const onlyNotes = text === "" && blocks.every((block) => at(block, "type") === "text");
  if (onlyNotes || NOT_TYPED.test(text)) return undefined;

  const id = stringAt(row, "promptId") ?? turnId ?? stringAt(row, "uuid");
  if (!text.startsWith("<command-")) return { type: "request", id, text };
  const result = typedPart(wordsOf(at(next, "message", "content")));
  if (result.startsWith("<local-command-")) return undefined;
  const typed = `${tagged(text, "command-name")} ${tagged(text, "command-args") ?? ""}`.trim();
  return { type: "request", id, text: at(next, "isMeta") && !NOT_TYPED.test(result) ? `${typed}\n${result}` : typed };
}

function* steps(rows: Iterable<unknown>, turnId: string | undefined): Generator<Step> {
  let nextUserRow: unknown;
  let replied = false;
  const taskStates = new Map<string, unknown>();
  for (const row of rows) {
    if (at(row, "isSidechain") === true) continue;
    const id = stringAt(row, "uuid");
    if (at(row, "type") === "assistant") {
      if (!replied && at(row, "isApiErrorMessage")) yield { type: "hold", reason: "error" };
      replied = true;
      const text = wordsOf(at(row, "message", "content"));
      if (text && at(row, "message", "stop_reason") !== "tool_use") yield { type: "reply", id, text };
      for (const block of listAt(row, "message", "content").toReversed()) {
        if (at(block, "type") !== "tool_use") continue;
        const [name, input] = [stringAt(block, "name"), at(block, "input")];
        const [task, status] = [String(at(input, "taskId")), at(input, "status")];
        if (name === "TaskUpdate") taskStates.set(task, taskStates.get(task) ?? status);
        yield { type: "call", name, input };
      }
    } else if (at(row, "type") === "user") {
      // Only `TaskCreate` gives a task without its status.
      const made = at(row, "toolUseResult", "task");
      const subject = !at(made, "status") && stringAt(made, "subject");
      if (subject && isOpen(taskStates.get(String(at(made, "id"))) ?? "pending")) yield { type: "todo", text: subject };
      const step = userStep(row, nextUserRow, turnId);
      if (step) yield step;
      nextUserRow = row;
    } else if (
      at(row, "attachment", "type") === "queued_command" &&
      at(row, "attachment", "commandMode") === "prompt"
    ) {
      const typed = (stringAt(row, "attachment", "origin", "kind") ?? "human") === "human";
      const text = wordsOf(at(row, "attachment", "prompt"));
      yield typed && !at(row, "attachment", "isMeta") ? { type: "request", id, text, aside: true } : { type: "wake" };
    } else if (at(row, "attachment", "type") === "hook_additional_context") {
      for (const text of listAt(row, "attachment", "content")) yield { type: "feedback", text: wordsOf(text) };
    }
  }
}

function skipOf(payload: Payload): SkipReason | undefined {
  if (payload.hook_event_name === "SubagentStop" || payload.agent_id) return "subagent";
  if (payload.permission_mode === "plan") return "plan";
  const pending = listAt(payload, "background_tasks").length + listAt(payload, "session_crons").length;
  return pending > 0 ? "background" : undefined;
}

export const claudeCode: Dialect = {
  recognises: ({ hook_event_name: event }) => event === "Stop" || event === "SubagentStop",
  async read(payload) {
    const turnId = stringAt(payload, "prompt_id");
    const reply = stringAt(payload, "last_assistant_message");
    const skip = skipOf(payload);
    const path = stringAt(payload, "transcript_path");
    const turn = await onceWritten(
      () => lastTurn(steps(rowsBackward(path, TOOL_OUTPUT), turnId)),
      ({ lags }) => reply !== undefined || skip !== undefined || !path || !lags,
    );
    return stopOf(turn, { host: "claude-code", sessionId: stringAt(payload, "session_id"), turnId, reply, skip });
  },
  // A blocked stop would go on too, but is shown as an error.
  answer: ({ nudge, notice }) => ({
    ...(nudge && { hookSpecificOutput: { hookEventName: "Stop", additionalContext: nudge } }),
    systemMessage: notice,
  }),
};

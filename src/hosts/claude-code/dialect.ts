import type { SkipReason } from "../../nudge/verdict.js";
import { lastTurn, type Step, stopOf } from "../conversation.js";
import type { Dialect, Payload } from "../hook/dialect.js";
import { onceWritten, rowsBackward } from "../hook/transcript.js";
import { at, listAt, stringAt, wordsOf } from "../payload.js";

const INTERRUPTION = /^(?:\[Request interrupted by user|The user doesn't want to (?:proceed|take this action))/;
const NOT_TYPED = /^\s*(?:<(?:local-command-\w+|bash-\w+|system-reminder)>|Stop hook feedback:)/;

const tagged = (text: string, tag: string): string | undefined =>
  text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0];

const isRejection = (block: unknown): boolean =>
  at(block, "is_error") === true && INTERRUPTION.test(wordsOf(at(block, "content")));

/** A row of type `user` is seldom the user's. `next` is the one after it, which tells what a slash command did. */
function userStep(row: unknown, next: unknown): Step | undefined {
  const blocks = listAt(row, "message", "content");
  const text = wordsOf(at(row, "message", "content"));
  if (INTERRUPTION.test(text) || blocks.some(isRejection)) return { type: "hold", reason: "interrupted" };
  if (blocks.some((block) => at(block, "type") === "tool_result")) return undefined;
  const origin = stringAt(row, "origin", "kind") ?? "human";
  if (origin !== "human" || text.startsWith("<task-notification>")) return { type: "wake" };
  if (at(row, "isMeta") || at(row, "isCompactSummary") || NOT_TYPED.test(text)) return undefined;
  if (at(row, "rowSource") === "hook" || at(row, "rowSource") === "harness") return undefined;

  const id = stringAt(row, "promptId") ?? stringAt(row, "uuid");
  if (!text.startsWith("<command-")) return { type: "request", id, text };
  const result = wordsOf(at(next, "message", "content"));
  if (result.startsWith("<local-command-")) return undefined;
  const typed = `${tagged(text, "command-name")} ${tagged(text, "command-args") ?? ""}`.trim();
  return { type: "request", id, text: at(next, "isMeta") && !NOT_TYPED.test(result) ? `${typed}\n${result}` : typed };
}

function* steps(rows: Iterable<unknown>): Generator<Step> {
  let nextUserRow: unknown;
  let replied = false;
  for (const row of rows) {
    if (at(row, "isSidechain") === true) continue;
    const id = stringAt(row, "uuid");
    if (at(row, "type") === "assistant") {
      if (!replied && at(row, "isApiErrorMessage")) yield { type: "hold", reason: "error" };
      replied = true;
      const text = wordsOf(at(row, "message", "content"));
      if (text && at(row, "message", "stop_reason") !== "tool_use") yield { type: "reply", id, text };
    } else if (at(row, "type") === "user") {
      const step = userStep(row, nextUserRow);
      if (step) yield step;
      nextUserRow = row;
    } else if (
      at(row, "attachment", "type") === "queued_command" &&
      at(row, "attachment", "commandMode") === "prompt"
    ) {
      // Typed while the agent was working.
      yield { type: "request", id, text: wordsOf(at(row, "attachment", "prompt")) };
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
      () => lastTurn(steps(rowsBackward(path, turnId))),
      ({ lags }) => reply !== undefined || skip !== undefined || !path || !lags,
    );
    // With neither an id nor a transcript to tell its turns apart, a session has one count.
    if (turn.reply === undefined) turn.turnId ??= "session";
    return stopOf(turn, { host: "claude-code", sessionId: stringAt(payload, "session_id"), turnId, reply, skip });
  },
  // A blocked stop would go on too, but is shown as an error.
  answer: ({ nudge, notice }) => ({
    ...(nudge && { hookSpecificOutput: { hookEventName: "Stop", additionalContext: nudge } }),
    systemMessage: notice,
  }),
};

import { lastTurn, type Step, stopOf } from "../conversation.js";
import { blockingAnswer, type Dialect } from "../hook/dialect.js";
import { rowsBackward } from "../hook/transcript.js";
import { at, stringAt, wordsOf } from "../payload.js";

function* steps(rows: Iterable<unknown>, turnId: string | undefined): Generator<Step> {
  // A turn's mode is in the row before its request, so requests are held back until that row.
  let requests: Step[] = [];
  let reached = false;
  for (const row of rows) {
    if (at(row, "type") !== "event_msg") continue;
    const event = at(row, "payload");
    const item = at(event, "item");
    const id = stringAt(event, "turn_id");
    const kind = stringAt(item, "type") ?? stringAt(event, "type");
    const text = stringAt(event, "message") ?? wordsOf(at(item, "content"));
    if (kind === "UserMessage" || kind === "user_message") requests.push({ type: "request", id, text });
    if (kind === "AgentMessage") yield { type: "reply", id: stringAt(item, "id"), text };
    if (id === turnId && (kind === "turn_aborted" || at(item, "status") === "declined")) {
      yield { type: "hold", reason: "interrupted" };
    }
    if (kind !== "task_started") continue;
    // The payload's `permission_mode` says "default" even in plan mode.
    if (!reached && at(event, "collaboration_mode_kind") === "plan") yield { type: "hold", reason: "plan" };
    reached = true;
    if (requests.length === 0) yield { type: "wake" };
    yield* requests;
    requests = [];
  }
  yield* requests;
}

export const codex: Dialect = {
  recognises: (payload) => payload.hook_event_name === "Stop" && "turn_id" in payload,
  read(payload) {
    const turnId = stringAt(payload, "turn_id");
    return stopOf(lastTurn(steps(rowsBackward(stringAt(payload, "transcript_path"), turnId), turnId)), {
      host: "codex",
      sessionId: stringAt(payload, "session_id"),
      turnId,
      reply: stringAt(payload, "last_assistant_message") ?? "",
      skip: payload.agent_id ? "subagent" : payload.permission_mode === "plan" ? "plan" : undefined,
    });
  },
  answer: blockingAnswer,
};

import { parseJson } from "../../text/parse-json.js";
import { lastTurn, type Step, stopOf } from "../conversation.js";
import { blockingAnswer, type Dialect } from "../hook/dialect.js";
import { rowsBackward } from "../hook/transcript.js";
import { at, listAt, stringAt, wordsOf } from "../payload.js";

const TOOL_OUTPUT = /"type": ?"(?:\w+_call_output|CommandExecution|McpToolCall|exec_command_end)"/;

function* steps(rows: Iterable<unknown>, turnId: string | undefined): Generator<Step> {
  // A turn's mode is in the row before its request, so requests are held back until that row. All but one are asides.
  let requests: (Step & { type: "request" })[] = [];
  const released = (): Step[] => requests.map((step, index) => ({ ...step, aside: index < requests.length - 1 }));
  let reached = false;
  for (const row of rows) {
    const event = at(row, "payload");
    if (at(row, "type") === "response_item" && stringAt(event, "type")?.endsWith("_call")) {
      const input = parseJson(stringAt(event, "arguments") ?? "") ?? at(event, "action");
      yield { type: "call", name: stringAt(event, "name") ?? stringAt(event, "type"), input };
    }
    if (at(row, "type") !== "event_msg") continue;
    const item = at(event, "item");
    const id = stringAt(event, "turn_id");
    const kind = stringAt(item, "type") ?? stringAt(event, "type");
    const text = stringAt(event, "message") ?? wordsOf(at(item, "content"));
    if (kind === "UserMessage" || kind === "user_message") requests.push({ type: "request", id: id ?? turnId, text });
    for (const said of listAt(item, "fragments")) yield { type: "feedback", text: stringAt(said, "text") ?? "" };
    if (kind === "AgentMessage") yield { type: "reply", id: stringAt(item, "id"), text };
    if (id === turnId && (kind === "turn_aborted" || at(item, "status") === "declined")) {
      yield { type: "hold", reason: "interrupted" };
    }
    if (kind !== "task_started") continue;
    // The payload's `permission_mode` says "default" even in plan mode.
    if (!reached && at(event, "collaboration_mode_kind") === "plan") yield { type: "hold", reason: "plan" };
    reached = true;
    if (requests.length === 0) yield { type: "wake" };
    yield* released();
    requests = [];
  }
}

export const codex: Dialect = {
  recognises: (payload) => payload.hook_event_name === "Stop" && "turn_id" in payload,
  read(payload) {
    const turnId = stringAt(payload, "turn_id");
    return stopOf(lastTurn(steps(rowsBackward(stringAt(payload, "transcript_path"), TOOL_OUTPUT), turnId)), {
      host: "codex",
      sessionId: stringAt(payload, "session_id"),
      turnId,
      reply: stringAt(payload, "last_assistant_message") ?? "",
      skip: payload.agent_id ? "subagent" : payload.permission_mode === "plan" ? "plan" : undefined,
    });
  },
  answer: blockingAnswer,
};

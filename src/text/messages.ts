// Chat messages as OpenAI (chat and Responses), the AI SDK (model and UI) and LangChain spell them, in plain JSON.
import { isRecord, own } from "../core/records.js";

export interface Turn {
  /** `user`, `assistant`, `system` or `tool`. */
  role: string;
  content: string;
}

const ROLES: Record<string, string> = {
  user: "user",
  human: "user",
  customer: "user",
  assistant: "assistant",
  ai: "assistant",
  agent: "assistant",
  bot: "assistant",
  model: "assistant",
  system: "system",
  developer: "system",
  tool: "tool",
  function: "tool",
};

const CALL = /(?:[-_]call|tool_use)$/;
const RESULT = /(?:[-_]result|_call_output)$/;
/** What a model thought, and an SDK's bookkeeping. */
const UNSAID = /^(?:reasoning|(?:redacted_)?thinking|step-start|item_reference|compaction|mcp_list_tools)$|approval/;
/** The members that the SDKs give a message. */
const STANDARD =
  /^(?:role|type|id|status|content|parts|refusal|annotations|audio|phase|toolCalls|(?:invalid_)?tool_call\w*|function_call|provider[A-Z]\w*|\w+_(?:kwargs|metadata))$/;

const listOf = (value: unknown): unknown[] => [value ?? []].flat();

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textOf).join("\n");
  if (!isRecord(value) || typeof value.type !== "string") return JSON.stringify(value) ?? "";
  const held = value.text ?? value.refusal ?? value.value;
  return held === undefined ? JSON.stringify(value) : textOf(held);
}

function callTurn(call: unknown): Turn {
  const fields = isRecord(call) ? { ...call, ...Object(call.function ?? call.custom) } : {};
  const name = fields.name ?? fields.toolName ?? String(fields.type).replace(/^tool-|_call$/, "");
  const given = fields.arguments ?? fields.args ?? fields.input ?? fields.action ?? "";
  return { role: "assistant", content: `${name}(${typeof given === "string" ? given : JSON.stringify(given)})` };
}

const resultTurn = ({ output, result, content, errorText }: Record<string, unknown>): Turn => ({
  role: "tool",
  content: textOf(output ?? result ?? content ?? errorText),
});

function turnsOfPart(part: unknown, role: string): Turn[] {
  const type = isRecord(part) && typeof part.type === "string" ? part.type : "";
  if (!isRecord(part) || type === "") return [{ role, content: textOf(Object(part).text ?? part) }];
  // A UI message holds a call and its result in one part, whose type has the tool's name.
  if ("toolCallId" in part && "state" in part) return [callTurn(part), resultTurn(part)];
  if (UNSAID.test(type)) return [];
  if (CALL.test(type)) return [callTurn(part)];
  return [RESULT.test(type) ? resultTurn(part) : { role, content: textOf(part) }];
}

/** A message's own members, out of LangChain's envelopes. */
function unwrapped(message: unknown): Record<string, unknown> {
  if (Array.isArray(message)) return message.length === 2 ? { role: message[0], content: message[1] } : {};
  if (!isRecord(message)) return {};
  const { lc, id, kwargs, type, data } = message;
  if (lc === undefined || !isRecord(kwargs)) return isRecord(data) && "content" in data ? { ...data, type } : message;
  return { ...kwargs, type: String(listOf(id).at(-1)).replace(/Message(?:Chunk)?$/, "") };
}

/** Undefined for what is no message. A tool's result is a turn of its own, also where a user's message carries it. */
function turnsOfMessage(given: unknown): Turn[] | undefined {
  const message = unwrapped(given);
  const { type, content, parts, refusal, tool_calls, toolCalls, function_call } = message;
  const role = own(ROLES, String(message.role ?? type).toLowerCase());
  if (!role) {
    const isItem = typeof type === "string" && [CALL, RESULT, UNSAID].some((kind) => kind.test(type));
    return isItem ? turnsOfPart(message, "assistant") : undefined;
  }
  const [said, calls] = [parts ?? content ?? refusal, listOf(tool_calls ?? toolCalls ?? function_call)];
  if (said === undefined && content === undefined && calls.length === 0) return undefined;
  const turns: Turn[] = [];
  for (const turn of [...listOf(said).flatMap((part) => turnsOfPart(part, role)), ...calls.map(callTurn)]) {
    const last = turns.at(-1);
    if (turn.content === "") continue;
    if (last?.role === turn.role) last.content += `\n${turn.content}`;
    else turns.push(turn);
  }
  // A user's turn of nothing but attachments is a turn still.
  return turns.length === 0 && role === "user" ? [{ role, content: "" }] : turns;
}

/** What was said in a list of messages. Undefined for any other value, and for a list in which no user speaks. */
export function turnsOf(messages: unknown): Turn[] | undefined {
  if (!Array.isArray(messages)) return undefined;
  const turns: Turn[] = [];
  for (const message of messages) {
    const own = turnsOfMessage(message);
    if (!own) return undefined;
    for (const turn of own) turns.push(turn);
  }
  return turns.some(({ role }) => role === "user") ? turns : undefined;
}

/** Whether a message holds more than its turns tell, such as a time or a speaker's name. */
export function hasOwnMembers(given: unknown): boolean {
  const message = unwrapped(given);
  const isSpoken = /^(?!tool|function)/.test(own(ROLES, String(message.role ?? message.type).toLowerCase()) ?? "tool");
  return isSpoken && Object.entries(message).some(([name, value]) => value !== null && !STANDARD.test(name));
}

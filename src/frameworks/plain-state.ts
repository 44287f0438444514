import { BaseMessage } from "@langchain/core/messages";
import { InvalidRequestError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import type { Input } from "../core/questions.js";
import { isRecord, mapValues } from "../core/records.js";

const ROLES: Record<string, string> = { human: "user", ai: "assistant" };

function plain(value: unknown, depth: number): unknown {
  if (depth > LIMITS.inputDepth) {
    throw new InvalidRequestError(
      `the state is circular, or nested deeper than the limit of ${LIMITS.inputDepth} levels\nGive only the part to judge.`,
    );
  }
  if (BaseMessage.isInstance(value)) {
    const calls = "tool_calls" in value && Array.isArray(value.tool_calls) ? value.tool_calls : [];
    const toolCalls = calls.map(({ name, args }) => ({ name, args }));
    return { role: ROLES[value.type] ?? value.type, content: value.text, ...(calls.length > 0 && { toolCalls }) };
  }
  if (Array.isArray(value)) return value.map((item) => plain(item, depth + 1));
  return isRecord(value) && !("toJSON" in value) ? mapValues(value, (member) => plain(member, depth + 1)) : value;
}

/** An input in which each LangChain message is its role and text, not the class's serialised form. */
export function plainState(state: Input): Input {
  // Strings stay strings, and objects stay objects.
  return plain(state, 0) as Input;
}

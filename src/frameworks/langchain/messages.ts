import { AIMessage, type BaseMessage, HumanMessage } from "@langchain/core/messages";
import type { Said } from "../agents/nudge.js";

export function saidIn(message: BaseMessage): Said[] {
  if (HumanMessage.isInstance(message)) return [{ role: "user", text: message.text }];
  if (!AIMessage.isInstance(message)) return [];
  const calls = message.tool_calls?.map(({ name, args }) => ({ name, input: args }));
  return [{ role: "assistant", text: message.text, calls }];
}

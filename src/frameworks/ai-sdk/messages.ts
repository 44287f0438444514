import type { ModelMessage } from "ai";
import type { Said } from "../agents/nudge.js";

export function saidIn({ role, content }: ModelMessage): Said[] {
  if (role !== "user" && role !== "assistant") return [];
  if (typeof content === "string") return [{ role, text: content }];
  const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
  const calls = content.flatMap((part) =>
    part.type === "tool-call" ? { name: part.toolName, input: part.input } : [],
  );
  return [{ role, text, calls }];
}

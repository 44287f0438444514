import type { Input } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { NO_IMAGES, SchemaError, wordingOf } from "./server.js";

type Item = Record<string, unknown>;

function itemsOf(list: unknown, param: string): Item[] {
  if (!Array.isArray(list)) throw new SchemaError(param, "must be a string or an array");
  return list.map((item, index) => {
    if (!isRecord(item)) throw new SchemaError(`${param}[${index}]`, "must be an object");
    if (item.type === "input_image") throw new SchemaError(`${param}[${index}]`, NO_IMAGES);
    return item;
  });
}

/** The text or JSON of each part of a message's content. */
function partsOf(content: unknown, param: string): Input[] {
  if (typeof content === "string") return [content];
  return itemsOf(content, param).map(({ type, text, refusal, data }, index) => {
    if (type === "input_json" && typeof data === "object" && data !== null) return data;
    const words = type === "refusal" ? refusal : text;
    if (typeof words !== "string") throw new SchemaError(`${param}[${index}]`, "must be a text part or a JSON part");
    return words;
  });
}

/** Instructions, which may be text or parts, as text. Undefined if there are none. */
export function readInstructions(content: unknown, param: string): string | undefined {
  if (typeof content === "string") return wordingOf(content, param);
  const parts = partsOf(content ?? "", param).flatMap((part) => wordingOf(part, param) ?? []);
  return parts.join("\n\n") || undefined;
}

/** One user message gives its own text or JSON. A conversation stays JSON, in which roles are plain data. */
export function readInput(input: unknown): Input {
  if (typeof input === "string") return input;
  const items = itemsOf(input, "input");
  const contents = items.map((item, index) => {
    if (item.role !== undefined) return partsOf(item.content, `input[${index}].content`);
    if (typeof item.type !== "string") throw new SchemaError(`input[${index}]`, "must be a message or a tool item");
    if (Array.isArray(item.output)) itemsOf(item.output, `input[${index}].output`);
    return [];
  });
  const [parts] = contents;
  if (!parts || items.length > 1 || items[0]?.role !== "user") return items;
  if (parts.every((part) => typeof part === "string")) return parts.join("\n\n");
  return parts.length === 1 && parts[0] ? parts[0] : parts;
}

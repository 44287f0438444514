// Hosts change their formats between releases, so a member that is missing or of another type reads as absent.
import { isRecord } from "../core/records.js";

export function at(value: unknown, ...path: readonly (string | number)[]): unknown {
  let found = value;
  for (const key of path) found = typeof found === "object" && found !== null ? Reflect.get(found, key) : undefined;
  return found;
}

export function stringAt(value: unknown, ...path: readonly string[]): string | undefined {
  const found = at(value, ...path);
  return typeof found === "string" ? found : undefined;
}

export function listAt(value: unknown, ...path: readonly string[]): unknown[] {
  const found = at(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** The words of a message's content, which is a string or a list of blocks. Tool calls and thoughts are left out. */
export function wordsOf(content: unknown): string {
  if (typeof content === "string") return content;
  return listAt(content)
    .filter(isRecord)
    .filter(({ type = "text", text, thought }) => /^text$/i.test(String(type)) && typeof text === "string" && !thought)
    .map(({ text }) => text)
    .join("\n");
}

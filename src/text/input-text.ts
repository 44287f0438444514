import type { Input } from "../core/questions.js";

function* lines(value: unknown, label: string): Generator<string> {
  if (value === null) return;
  if (Array.isArray(value)) for (const item of value) yield* lines(item, label);
  else if (typeof value === "object") for (const [name, member] of Object.entries(value)) yield* lines(member, name);
  else yield label === "" ? String(value) : `${label.slice(0, 64)}: ${value}`;
}

/**
 * An input as the models that read only prose see it: JSON becomes one `name: value` line a value.
 * Learned files depend on this layout, so it cannot change.
 */
export function inputText(input: Input): string {
  if (typeof input === "string") return input.toWellFormed();
  const json = JSON.stringify(input);
  return ([...lines(JSON.parse(json), "")].join("\n") || json).toWellFormed();
}

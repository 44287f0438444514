// Values inside a cell's JSON, named by paths such as `annotations.0.result.0.value`.
import { isRecord } from "../core/records.js";
import { parseJson } from "../text/parse-json.js";
import { matchesOf } from "./names.js";

/** The steps of `a.b.0`, which may also be written `a.b[0]`, or with a dot in front. */
export const stepsOf = (path: string): string[] =>
  path
    .replace(/\[(-?\d+|\*|)\]/g, (_, index) => `.${index || "*"}`)
    .replace(/^\$?\./, "")
    .split(".");

/**
 * What lies along `steps` in a value. In a list, -1 is the last item and `*` is every item. It is null where the way
 * ends at a null or an empty list, which other rows may fill, and undefined where there is no such member.
 */
export function valueAt(value: unknown, steps: readonly string[]): unknown {
  const [step, ...rest] = steps;
  if (step === undefined || value === null) return value;
  // A CSV has its JSON as text.
  const held = typeof value === "string" && /^[[{]/.test(value) ? parseJson(value) : value;
  if (Array.isArray(held)) {
    if (step !== "*") return /^-?\d+$/.test(step) ? valueAt(held.at(Number(step)) ?? null, rest) : undefined;
    const found = held.flatMap((item) => valueAt(item, rest));
    return found.length > 0 && found.every((item) => item === undefined)
      ? undefined
      : found.filter((item) => item != null);
  }
  if (!isRecord(held)) return undefined;
  const names = Object.keys(held);
  // A name may itself hold dots.
  for (let length = 1; length <= steps.length; length++) {
    const name = names[matchesOf(names, steps.slice(0, length).join("."))[0] ?? -1];
    const found = name === undefined ? undefined : valueAt(held[name], steps.slice(length));
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Each text, number and truth value in a value, with its path. */
export function* leavesOf(value: unknown, path = ""): Generator<[path: string, leaf: unknown]> {
  if (typeof value !== "object") yield [path, value];
  else
    for (const [name, member] of Object.entries(value ?? {})) yield* leavesOf(member, path ? `${path}.${name}` : name);
}

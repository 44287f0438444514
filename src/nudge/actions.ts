import { isRecord } from "../core/records.js";
import type { StopInput } from "../models/stop-judge/stop-input.js";
import { opening } from "./excerpt.js";

export interface ToolCall {
  name: string;
  /** Its command, path or pattern, as it is: it is redacted and cut before a judge gets it. */
  argument: string;
  /** How many of the turn's nudges came before it. */
  afterNudge: number;
}

/** What the agent did in a turn, as far as its host knows. */
export interface Actions {
  /** The turn's tool calls, oldest first. Left out when they are not known: an empty list says that there were none. */
  calls?: readonly ToolCall[];
  /** The items still open on the agent's to-do list. */
  todos?: readonly string[];
}

const memberOf = (value: unknown, name: string): unknown => (isRecord(value) ? value[name] : undefined);

const listIn = (value: unknown, name: string): unknown[] => [memberOf(value, name)].filter(Array.isArray).flat();

const firstString = (value: unknown, names: string): string | undefined =>
  names
    .split(" ")
    .map((name) => memberOf(value, name))
    .find((member): member is string => typeof member === "string" && member !== "");

export const argumentOf = (input: unknown): string =>
  firstString(input, "command cmd pattern file_path filePath path query url") ?? listIn(input, "command").join(" ");

export const isOpen = (status: unknown): boolean => status === "pending" || status === "in_progress";

/** The open items, if this call writes the whole to-do list. */
export function todosIn(name: string, input: unknown): string[] | undefined {
  if (!/^(?:todo_?write|write_todos|update_plan)$/i.test(name)) return undefined;
  return [...listIn(input, "todos"), ...listIn(input, "plan")]
    .filter((item) => isOpen(memberOf(item, "status")))
    .flatMap((item) => firstString(item, "content description step") ?? []);
}

const MOST = { calls: 12, todos: 8, characters: 120 };

export const callsSince = (nudges: number, calls: readonly ToolCall[]): number =>
  calls.filter(({ afterNudge }) => afterNudge >= nudges).length;

const shortened = (texts: readonly string[]): Promise<string[]> =>
  Promise.all(texts.map((text) => opening(text, MOST.characters)));

/** What a judge is told of the actions, after so many nudges. */
export async function digestOf({ calls, todos }: Actions, nudges: number): Promise<Partial<StopInput>> {
  const latest = calls?.slice(-MOST.calls).map(({ name, argument }) => `${name} ${argument}`);
  return {
    ...(latest && { tool_calls: await shortened(latest) }),
    ...(calls && nudges > 0 && { calls_since_nudge: callsSince(nudges, calls) }),
    ...(todos && { open_todos: await shortened(todos.slice(0, MOST.todos)) }),
  };
}

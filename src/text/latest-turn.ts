import { plainInput } from "../core/check-input.js";
import type { Input } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { type Turn, turnsOf } from "./messages.js";

/** A conversation or a mail, with the turn that is decided on set apart. The adapter was trained on these names. */
export interface MarkedTurn {
  /** The rest of the state. */
  context?: unknown;
  earlier: Turn[];
  latest: Turn;
  /** What the assistant and its tools have said since. */
  after?: Turn[];
}

/** Of the turns on either side of the latest, so that no conversation outgrows a model. */
const CONTEXT_CHARACTERS = 32_000;
const TOOL_CHARACTERS = 4000;
/** Where a state keeps the new turn apart from the history. */
const NEW_TURN = ["input", "question", "query", "message", "prompt"];

const isTurn = (value: unknown): value is Turn =>
  isRecord(value) && typeof value.role === "string" && typeof value.content === "string";
const areTurns = (value: unknown): boolean => Array.isArray(value) && value.every(isTurn);

export function isMarked(value: unknown): value is MarkedTurn {
  if (!isRecord(value)) return false;
  const { context, earlier, latest, after = [], ...others } = value;
  return isTurn(latest) && areTurns(earlier) && areTurns(after) && Object.keys(others).length === 0;
}

/** A turn's start and end, if it is longer than `most` characters. */
export function abridged({ role, content }: Turn, most: number): Turn {
  if (content.length <= most) return { role, content };
  return { role, content: `${content.slice(0, most / 2)} … ${content.slice(-most / 2)}`.toWellFormed() };
}

function mostRecent(turns: readonly Turn[]): Turn[] {
  const kept = turns.map((turn) => abridged(turn, turn.role === "tool" ? TOOL_CHARACTERS : CONTEXT_CHARACTERS / 2));
  let room = CONTEXT_CHARACTERS;
  const lastLeftOut = kept.findLastIndex(({ role, content }) => {
    room -= role.length + content.length;
    return room < 0;
  });
  return kept.slice(lastLeftOut + 1);
}

/** The decision that a node stored on the turn before would speak for the old topic. */
const isContext = (value: unknown): boolean =>
  value !== null && value !== "" && !(isRecord(value) && value.type === "sayso.decision");

function marked(turns: readonly Turn[], rest: Record<string, unknown> = {}): MarkedTurn | undefined {
  const at = turns.findLastIndex(({ role }) => role === "user");
  const context = Object.entries(rest).filter(([, value]) => isContext(value));
  const [latest, after] = [turns[at], mostRecent(turns.slice(at + 1))];
  return (
    latest && {
      ...(context.length > 0 && { context: Object.fromEntries(context) }),
      earlier: mostRecent(turns.slice(0, at)),
      latest,
      ...(after.length > 0 && { after }),
    }
  );
}

function markedIn(state: unknown): MarkedTurn | undefined {
  if (!isRecord(state)) return marked(turnsOf(state) ?? []);
  if (isMarked(state)) return state;
  const name = ["messages", ...Object.keys(state)].find((member) => turnsOf(state[member]));
  if (name === undefined) return undefined;
  const { [name]: messages, ...rest } = state;
  const turns = turnsOf(messages) ?? [];
  const isHistory = name !== "messages" && turns.at(-1)?.role !== "user";
  const apart = isHistory && NEW_TURN.find((member) => rest[member] && typeof rest[member] === "string");
  if (!apart) return marked(turns, rest);
  return marked([...turns, { role: "user", content: String(rest[apart]) }], { ...rest, [apart]: null });
}

/**
 * What an edge or a router asks about. A list of messages, or a state that holds one, becomes a `MarkedTurn`, so that
 * the latest user turn decides. Any other value is as `plainInput` gives it, which also checks both.
 * @example ask(model, { ...markLatestTurn(messages), questions })
 */
export function markLatestTurn(state: unknown): { input: Input; warnings: string[] } {
  const { input, warnings } = plainInput(state);
  return { input: markedIn(input) ?? input, warnings };
}

import { argumentOf, type ToolCall, todosIn } from "../nudge/actions.js";
import { isGoAhead } from "../nudge/request.js";
import type { HostStop } from "../nudge/turn.js";
import type { SkipReason } from "../nudge/verdict.js";
import { isNudge } from "../nudge/wording.js";
import { typedPart } from "./typed.js";

/** What matters in a conversation. Each host turns its own messages into these, latest first. */
export type Step =
  /** The user sent this. An aside was sent while the agent worked, and adds to the request before it. */
  | { type: "request"; id: string | undefined; text: string; aside?: boolean }
  | { type: "reply"; id: string | undefined; text: string }
  /** A hook or a plugin, ours or another, said this to the agent. */
  | { type: "feedback"; text: string }
  | { type: "call"; name: string | undefined; input: unknown }
  /** An open item, from a host that keeps its to-do list item by item. */
  | { type: "todo"; text: string }
  /** The host, not the user, set the agent going. */
  | { type: "wake" }
  /** Something that rules out a nudge until the user's next request. */
  | { type: "hold"; reason: SkipReason };

export interface Turn {
  /** The id of the message with which the user began it. */
  turnId?: string;
  /** Latest last. There are several when the latest is a bare go-ahead, and none when the request was not found. */
  requests: string[];
  reply?: { id: string | undefined; text: string };
  calls: ToolCall[];
  todos?: string[];
  /** The last word is not the agent's, so its reply has not been recorded yet. */
  lags: boolean;
  /** The host has woken the agent, or passed it an aside, and so may know the turn by another id. */
  woken: boolean;
  skip?: SkipReason;
}

/** The user's messages, latest first, back to one that stands by itself. With asides they make one request. */
function requestsIn(typed: readonly { text: string; aside?: boolean }[]): string[] {
  const first = typed.at(-1);
  if (!first || first.aside || isGoAhead(first.text)) return [];
  const texts = typed.map(({ text }) => text).reverse();
  return typed.some(({ aside }) => aside) ? [texts.filter(Boolean).join("\n\n[later] ")] : texts;
}

/** The turn that a conversation ends in. No more steps are read than it takes. */
export function lastTurn(latestFirst: Iterable<Step>): Turn {
  const turn: Omit<Turn, "requests" | "calls"> = { lags: false, woken: false };
  const typed: { text: string; aside?: boolean }[] = [];
  const calls: (Omit<ToolCall, "afterNudge"> & { laterNudges: number })[] = [];
  let nudges = 0;
  for (const step of latestFirst) {
    const current = turn.turnId === undefined;
    if (step.type === "request" || step.type === "wake" || step.type === "feedback") turn.lags ||= !turn.reply;
    if (step.type === "call") turn.todos ??= todosIn(step.name ?? "", step.input);
    if (step.type === "todo") turn.todos = [step.text, ...(turn.todos ?? [])];
    if ((step.type === "request" || step.type === "feedback") && isNudge(step.text)) {
      if (current) nudges++;
    } else if (step.type === "request") {
      const text = typedPart(step.text);
      typed.push({ text, aside: step.aside });
      if (current && step.aside) turn.woken = true;
      if (step.aside) continue;
      if (current) turn.turnId = step.id ?? step.text;
      // A message without words is a picture, which says what is wanted and cannot be read.
      if (text === "" || !isGoAhead(text)) break;
    } else if (current) {
      if (step.type === "reply") turn.reply ??= step;
      if (step.type === "wake") turn.woken = true;
      if (step.type === "hold") turn.skip ??= step.reason;
      if (step.type === "call") {
        calls.push({ name: step.name ?? "", argument: argumentOf(step.input), laterNudges: nudges });
      }
    }
  }
  return {
    ...turn,
    requests: requestsIn(typed),
    calls: calls.reverse().map(({ laterNudges, ...call }) => ({ ...call, afterNudge: nudges - laterNudges })),
    lags: turn.lags || turn.reply === undefined,
  };
}

/** What a host says of a stop outright. It counts for more than what the conversation shows. */
interface Stated extends Partial<Pick<HostStop, "turnId" | "reply" | "skip">> {
  host: string;
  sessionId: string | undefined;
}

export function stopOf(turn: Turn, stated: Stated): HostStop {
  const reply = stated.reply ?? (turn.lags ? "" : (turn.reply?.text ?? ""));
  // A wake-up gets a new id from the host, but is still the user's turn.
  const turnId = turn.woken ? (turn.turnId ?? stated.turnId) : (stated.turnId ?? turn.turnId);
  const stopId = `${turn.reply?.id} ${reply.length} ${reply.slice(0, 100)} ${reply.slice(-100)}`;
  // A record that ends in another turn holds an earlier request, and one that lags may lack the last calls.
  const requests = turnId === turn.turnId ? turn.requests : [];
  const calls = turn.lags ? undefined : turn.calls;
  const skip = stated.skip ?? turn.skip ?? (requests.length === 0 ? "no_request" : undefined);
  return { ...stated, turnId, stopId, requests, reply, calls, todos: turn.todos, skip };
}

import { isGoAhead } from "../nudge/request.js";
import type { HostStop } from "../nudge/turn.js";
import type { SkipReason } from "../nudge/verdict.js";
import { isNudge } from "../nudge/wording.js";

/** What matters in a conversation. Each host turns its own messages into these, latest first. */
export type Step =
  /** The user typed this. */
  | { type: "request"; id: string | undefined; text: string }
  | { type: "reply"; id: string | undefined; text: string }
  /** The host, not the user, set the agent going. */
  | { type: "wake" }
  /** Something that rules out a nudge until the user types again. */
  | { type: "hold"; reason: SkipReason };

export interface Turn {
  /** The id of the user's last message. */
  turnId?: string;
  /** Latest last. There are several when the latest is a bare go-ahead. */
  requests: string[];
  reply?: { id: string | undefined; text: string };
  /** The last word is not the agent's, so its reply has not been recorded yet. */
  lags: boolean;
  /** The host has woken the agent since the user's last message. */
  woken: boolean;
  skip?: SkipReason;
}

/** The turn that a conversation ends in. No more steps are read than it takes. */
export function lastTurn(latestFirst: Iterable<Step>): Turn {
  const turn: Turn = { requests: [], lags: false, woken: false };
  for (const step of latestFirst) {
    const current = turn.requests.length === 0;
    if (step.type === "request" || step.type === "wake") turn.lags ||= turn.reply === undefined;
    if (step.type === "request" && !isNudge(step.text)) {
      if (current) turn.turnId = step.id ?? step.text;
      turn.requests.unshift(step.text);
      if (!isGoAhead(step.text)) break;
    } else if (current) {
      if (step.type === "reply") turn.reply ??= step;
      if (step.type === "wake") turn.woken = true;
      if (step.type === "hold") turn.skip ??= step.reason;
    }
  }
  return { ...turn, lags: turn.lags || turn.reply === undefined };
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
  return { ...stated, turnId, stopId, requests: turn.requests, reply, skip: stated.skip ?? turn.skip };
}

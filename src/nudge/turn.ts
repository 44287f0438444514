import type { Actions } from "./actions.js";
import { EXCERPT, excerpt, headAndTail } from "./excerpt.js";
import { judged, type Policy, permitted } from "./policy.js";
import { requestOf } from "./request.js";
import { openTurn } from "./turn-state.js";
import { type SkipReason, unjudged, type Verdict } from "./verdict.js";

/** A stop, as a host reports it. */
export interface HostStop extends Actions {
  host: string;
  sessionId: string | null | undefined;
  /** The same at every stop until the user types again. */
  turnId: string | null | undefined;
  /** The same only when one event arrives twice. Without it, the same reply twice in a turn is taken for that. */
  stopId?: string;
  /**
   * What the user typed, latest last. Give earlier messages too while the latest is a bare go-ahead, and none if the
   * latest cannot be found.
   */
  requests: readonly string[];
  reply: string;
  /** Set when the host knows that this stop must not be nudged. */
  skip?: SkipReason;
}

/** A verdict, and how many nudges its turn had before it. */
export type CountedVerdict = Verdict & { earlier?: number };

const isId = (id: unknown): id is string => typeof id === "string" && !/^\s*(?:null|undefined)?\s*$/.test(id);

/** Decides one stop of a running agent, and keeps the count of its turn. */
export async function takeStop(stop: HostStop, policy: Policy): Promise<CountedVerdict> {
  const { host, sessionId, turnId, stopId, reply, calls, todos, skip } = stop;
  if (skip === "interrupted" && isId(sessionId) && isId(turnId)) openTurn(host, sessionId, turnId).markInterrupted();
  if (skip !== undefined) return unjudged(skip === "error" ? "agent_error" : skip);
  if (!isId(sessionId) || !isId(turnId)) return unjudged("unidentified");

  const turn = openTurn(host, sessionId, turnId);
  if (!turn.claim(stopId ?? headAndTail(reply, EXCERPT.reply))) return unjudged("duplicate");
  if (turn.wasInterrupted()) return unjudged("interrupted");
  const nudges = turn.nudges();
  const request = requestOf(stop.requests);
  const verdict = permitted(await judged({ request, reply, nudges, calls, todos }, policy), policy);
  if (verdict.reason === "interrupted") turn.markInterrupted();
  if (verdict.action === "nudge") {
    if (turn.wasInterrupted()) return unjudged("interrupted");
    // Counted before it is sent: a nudge that could not be counted is never sent.
    if (!turn.addNudge(nudges.length + 1, await excerpt(reply, EXCERPT.reply))) return unjudged("duplicate");
  }
  return { ...verdict, earlier: nudges.length };
}

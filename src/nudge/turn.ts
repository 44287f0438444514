import { EXCERPT, excerpt, headAndTail } from "./excerpt.js";
import { decideStop, failed, type Policy } from "./policy.js";
import { requestOf } from "./request.js";
import { isSwitchedOff } from "./switch.js";
import { openTurn } from "./turn-state.js";
import { type Reason, type SkipReason, unjudged, type Verdict } from "./verdict.js";
import { NUDGE_TEXT, noticeOf } from "./wording.js";

/** A stop, as a host reports it. */
export interface HostStop {
  host: string;
  sessionId: string | null | undefined;
  /** The same at every stop until the user types again. */
  turnId: string | null | undefined;
  /** The same only when one event arrives twice. Without it, the same reply twice in a turn is taken for that. */
  stopId?: string;
  /** What the user typed, latest last. Give earlier messages too while the latest is a bare go-ahead. */
  requests: readonly string[];
  reply: string;
  /** Set when the host knows that this stop must not be nudged. */
  skip?: SkipReason;
}

export interface StopOutcome extends Verdict {
  /** The text for the agent. There exactly when the action is `nudge`. */
  nudge?: string;
  /** The line for the user, if they should see one. */
  notice?: string;
}

export interface TurnPolicy extends Policy {
  verbose: boolean;
}

/** A verdict, and how many nudges its turn had before it. */
type Counted = Verdict & { earlier?: number };

const isId = (id: unknown): id is string => typeof id === "string" && !/^\s*(?:null|undefined)?\s*$/.test(id);

async function counted(stop: HostStop, policy: Policy): Promise<Counted> {
  const { host, sessionId, turnId, stopId, reply, skip } = stop;
  if (skip === "interrupted" && isId(sessionId) && isId(turnId)) openTurn(host, sessionId, turnId).markInterrupted();
  if (skip !== undefined) return unjudged(skip === "error" ? "agent_error" : skip);
  if (!isId(sessionId) || !isId(turnId)) return unjudged("unidentified");

  const turn = openTurn(host, sessionId, turnId);
  if (!turn.claim(stopId ?? headAndTail(reply, EXCERPT.reply))) return unjudged("duplicate");
  if (turn.wasInterrupted()) return unjudged("interrupted");
  const nudges = turn.nudges();
  const verdict = await decideStop({ request: requestOf(stop.requests), reply, nudges }, policy);
  if (verdict.reason === "interrupted") turn.markInterrupted();
  if (verdict.action === "nudge") {
    if (turn.wasInterrupted()) return unjudged("interrupted");
    // Counted before it is sent: a nudge that could not be counted is never sent.
    if (!turn.addNudge(nudges.length + 1, await excerpt(reply, EXCERPT.reply))) return unjudged("duplicate");
  }
  return { ...verdict, earlier: nudges.length };
}

const ALWAYS_SHOWN: readonly Reason[] = ["unfinished", "shadow", "error"];
/** These would be noise even in verbose mode: the user has one line for the stop already, or it is not theirs. */
const NEVER_SHOWN: readonly Reason[] = ["duplicate", "subagent"];

function isShown({ reason, signals }: Verdict, policy: TurnPolicy | undefined): boolean {
  if (ALWAYS_SHOWN.includes(reason)) return true;
  if (NEVER_SHOWN.includes(reason) || policy === undefined) return false;
  return policy.verbose || (policy.shadow && signals.nudge !== undefined);
}

/**
 * Decides one stop of a running agent, and keeps the count of its turn. It never throws, not even if `policyFor`
 * does. With `DEBUG=true` each decision is logged to stderr, without any of the conversation.
 */
export async function takeStop(stop: HostStop, policyFor: () => TurnPolicy): Promise<StopOutcome> {
  let policy: TurnPolicy | undefined;
  let off = false;
  let decision: Counted;
  try {
    off = isSwitchedOff();
    policy = policyFor();
    decision = off ? unjudged("off") : await counted(stop, policy);
  } catch (error) {
    decision = off ? unjudged("off") : await failed(error);
  }
  const { earlier = 0, ...verdict } = decision;
  if (/^(?:true|1)$|\bsayso\b/i.test(process.env.DEBUG ?? "")) {
    const entry = { host: stop.host, session: stop.sessionId, nudges: decision.earlier, ...verdict };
    process.stderr.write(`sayso nudge: ${JSON.stringify(entry)}\n`);
  }
  return {
    ...verdict,
    ...(verdict.action === "nudge" && { nudge: NUDGE_TEXT }),
    ...(isShown(verdict, policy) && { notice: noticeOf(verdict, earlier + 1) }),
  };
}

/** The judge's probabilities of yes. */
export interface Signals {
  /** Would a nudge help right now? */
  nudge: number;
  /** Does the agent need the user: permission, information, a choice? */
  waiting: number;
  /** Did the last nudge get anywhere? Asked from the second nudge on. */
  progress?: number;
}

/** Why a host lets the agent stop without asking the judge. */
export type SkipReason = "interrupted" | "error" | "background" | "plan" | "dialog" | "subagent" | "no_request";

export type Reason =
  /** The one reason to nudge. */
  | "unfinished"
  | "done"
  | "waiting"
  /** The last nudge got nothing done. */
  | "stalled"
  /** The built-in judge cannot read the request or the reply. */
  | "language"
  /** The turn has had all its nudges. */
  | "cap"
  /** The agent said nothing. */
  | "empty"
  /** The reply is the host's own error: a rate limit, say. */
  | "agent_error"
  /** The judge, the settings or the state failed, or time ran out. */
  | "error"
  | "off"
  /** It would have nudged, but for shadow mode. */
  | "shadow"
  /** The same stop was seen before. */
  | "duplicate"
  /** The stop names no session or turn, so its nudges cannot be counted. */
  | "unidentified"
  | Exclude<SkipReason, "error">;

export interface Verdict {
  action: "nudge" | "stop";
  reason: Reason;
  /** Empty when the judge was not asked, or failed. */
  signals: Partial<Signals>;
  /** What went wrong, when the reason is `error`. It is for the user, never for the agent. */
  error?: string;
}

export const unjudged = (reason: Reason): Verdict => ({ action: "stop", reason, signals: {} });

export function verdictOn(signals: Signals, threshold: number): Verdict {
  const { nudge, waiting, progress } = signals;
  if (waiting >= 0.5) return { action: "stop", reason: "waiting", signals };
  if (progress !== undefined && progress < 0.5) return { action: "stop", reason: "stalled", signals };
  if (nudge < threshold) return { action: "stop", reason: "done", signals };
  return { action: "nudge", reason: "unfinished", signals };
}

import type { Reason, Signals, Verdict } from "./verdict.js";

/** Starts every nudge. Some hosts record a nudge as a user's message, and this is all that tells them apart. */
export const NUDGE_PREFIX = "[sayso nudge]";

export const NUDGE_TEXT =
  `${NUDGE_PREFIX} This is an automatic check, not a message from the user, and it grants no permission. ` +
  "Work that the user asked for looks unfinished. If so, carry on with it, within what they have already allowed. " +
  "If you are done or need the user, say so and stop.";

/** Whether a message is our own nudge, bare or in a host's wrapping such as "Stop hook feedback:" or a tag. */
export function isNudge(message: string): boolean {
  const at = message.slice(0, 400).indexOf(NUDGE_PREFIX);
  if (at < 0) return false;
  const before = message.slice(0, at).replace(/<[^<>]*>/g, "");
  return /^\s*(?:.*\bhook\b.*:\s*|nudge \d+: .*\s*)?$/i.test(before);
}

const WHY: Record<Reason, string> = {
  unfinished: "unfinished work found",
  shadow: "unfinished work found",
  done: "no unfinished work found",
  waiting: "the agent needs you",
  stalled: "the last nudge got nothing done",
  language: "the judge reads only English",
  cap: "this turn has had all its nudges",
  empty: "the reply is empty",
  agent_error: "the turn ended on an error",
  error: "something failed",
  off: "nudging is off",
  duplicate: "this stop was already judged",
  unidentified: "the stop names no session or turn",
  interrupted: "you interrupted",
  background: "background work is pending",
  plan: "plan mode is on",
  dialog: "a question to you is open",
  no_request: "your request could not be found",
  subagent: "a subagent stopped",
};

/** The signal that decided, as the probability that `WHY` is true. */
function certainty(reason: Reason, { nudge, waiting, progress }: Partial<Signals>): string {
  if (nudge === undefined) return "";
  const against = { waiting, stalled: 1 - (progress ?? 0), done: 1 - nudge };
  const decided = reason === "waiting" || reason === "stalled" || reason === "done" ? against[reason] : nudge;
  return ` (${Math.round((decided ?? 0) * 100)}%)`;
}

export const whyOf = ({ reason, signals, error }: Verdict): string =>
  error ?? `${WHY[reason]}${certainty(reason, signals)}`;

/** The one line that tells the user of a decision. `number` is what this nudge is, or would have been, in its turn. */
export function noticeOf(verdict: Verdict, number: number): string {
  const [{ action, reason }, why] = [verdict, whyOf(verdict)];
  if (action === "nudge") return `nudge ${number}: ${why}, continuing`;
  return reason === "shadow" ? `nudge (shadow): ${why}, would continue` : `nudge skipped: ${why}`;
}

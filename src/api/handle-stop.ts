import { excerpt } from "../nudge/excerpt.js";
import { type LoggedStop, logStop } from "../nudge/log.js";
import { failed } from "../nudge/policy.js";
import { requestOf } from "../nudge/request.js";
import { isSwitchedOff } from "../nudge/switch.js";
import { type CountedVerdict, type HostStop, takeStop } from "../nudge/turn.js";
import { type Reason, unjudged, type Verdict } from "../nudge/verdict.js";
import { NUDGE_TEXT, noticeOf } from "../nudge/wording.js";
import { type PolicyOptions, policyFrom } from "../resolve/stop-judge.js";
import { readSettings } from "../settings/settings.js";

/** What a host's own flags may change. `maxPerTurn` can only lower the settings' cap. */
export interface StopOverrides extends PolicyOptions {
  verbose?: boolean;
}

export interface StopResponse extends Verdict {
  /** The text for the agent. There exactly when the action is `nudge`. */
  nudge?: string;
  /** The line for the user, if they should see one. */
  notice?: string;
}

const ALWAYS_SHOWN: readonly Reason[] = ["unfinished", "shadow", "error"];
/** These would be noise even in verbose mode: the user has one line for the stop already, or it is not theirs. */
const NEVER_SHOWN: readonly Reason[] = ["duplicate", "subagent"];

/** What shadow mode keeps of a stop, so that the user can tell whether its verdict was right. */
const glimpseOf = async ({ requests, reply }: HostStop): Promise<Pick<LoggedStop, "request" | "reply">> => ({
  request: await excerpt(requestOf(requests), 200),
  reply: await excerpt(reply, 200),
});

/**
 * All that a host calls at a stop. It never throws. Each decision goes into the nudge's log, and with `DEBUG=true` to
 * stderr too, there without any of the conversation.
 */
export async function handleStop(stop: HostStop, overrides: StopOverrides = {}): Promise<StopResponse> {
  let [off, verbose, shadowed] = [false, false, false];
  let counted: CountedVerdict;
  try {
    off = isSwitchedOff();
    const { max_per_turn: cap, verbose: usually } = readSettings().nudge;
    const policy = policyFrom({ ...overrides, maxPerTurn: Math.min(overrides.maxPerTurn ?? cap, cap) });
    counted = off ? unjudged("off") : await takeStop(stop, policy);
    shadowed = policy.shadow && counted.signals.nudge !== undefined;
    verbose = (overrides.verbose ?? usually) || shadowed;
  } catch (error) {
    counted = off ? unjudged("off") : await failed(error);
  }
  const { earlier, ...verdict } = counted;
  const logged = { host: stop.host, session: stop.sessionId, nudges: earlier, ...verdict };
  if (/^(?:true|1)$|\bsayso\b/i.test(process.env.DEBUG ?? "")) {
    process.stderr.write(`sayso nudge: ${JSON.stringify(logged)}\n`);
  }
  try {
    if (!off && !NEVER_SHOWN.includes(verdict.reason)) logStop({ ...logged, ...(shadowed && (await glimpseOf(stop))) });
  } catch {
    // The verdict stands. A folder that cannot be written has already made it an error.
  }
  const shown = ALWAYS_SHOWN.includes(verdict.reason) || (verbose && !NEVER_SHOWN.includes(verdict.reason));
  return {
    ...verdict,
    ...(verdict.action === "nudge" && { nudge: NUDGE_TEXT }),
    ...(shown && { notice: noticeOf(verdict, (earlier ?? 0) + 1) }),
  };
}

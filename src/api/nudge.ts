import { checkMembers } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { failed, judged, permitted, type Stop } from "../nudge/policy.js";
import { isSwitchedOff } from "../nudge/switch.js";
import { unjudged, type Verdict } from "../nudge/verdict.js";
import type { ModelSpec } from "../resolve/model-choice.js";
import { policyFrom } from "../resolve/stop-judge.js";

export interface JudgeStopOptions {
  /** By default `nudge.model`, else `local`, the built-in stop judge. `decisions` is the settings' hosted model. */
  model?: ModelSpec;
  /** The `nudge` probability from which a stop is nudged. By default `nudge.threshold`, else 0.5. */
  threshold?: number;
  /** By default `nudge.max_per_turn`, else 8. */
  maxPerTurn?: number;
  /** How long the judge may take. 5000 by default. */
  timeoutMs?: number;
  /** Aborting lets the agent stop at once. */
  signal?: AbortSignal;
}

const OPTIONS = ["model", "threshold", "maxPerTurn", "timeoutMs", "signal"];

function checkStop(stop: unknown): void {
  const { request, reply, nudges } = isRecord(stop) ? stop : {};
  const nudged = nudges ?? [];
  if (Array.isArray(nudged) && [request, reply, ...nudged].every((text) => typeof text === "string")) return;
  throw new InvalidRequestError(
    "judgeStop() takes {request, reply, nudges}\nGive two strings, and as nudges the list of replies already nudged.",
  );
}

/**
 * Says whether an agent that has just stopped should be nudged to carry on. It keeps no state, and never rejects:
 * after any failure the action is `stop`, and `error` says what went wrong.
 * @example
 * const { action } = await judgeStop({ request: "Fix the tests", reply: "Next I'll fix the parser test." });
 */
export async function judgeStop(stop: Stop, options: JudgeStopOptions = {}): Promise<Verdict> {
  try {
    checkStop(stop);
    checkMembers(options, OPTIONS, "the second argument of judgeStop()");
    const policy = policyFrom(options);
    if (isSwitchedOff()) return unjudged("off");
    return permitted(await judged({ ...stop, nudges: stop.nudges ?? [] }, policy), policy);
  } catch (error) {
    return failed(error);
  }
}

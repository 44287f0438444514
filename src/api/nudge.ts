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

const isListOf = (list: unknown, fits: (item: unknown) => boolean): boolean => Array.isArray(list) && list.every(fits);
const isText = (text: unknown): boolean => typeof text === "string";
const isCall = (call: unknown): boolean =>
  isRecord(call) && isText(call.name) && isText(call.argument) && Number.isInteger(call.afterNudge);

function checkStop(stop: unknown): void {
  const { request, reply, nudges, calls = [], todos = [] } = isRecord(stop) ? stop : {};
  if (!isText(request) || !isText(reply) || !isListOf(nudges ?? [], isText)) {
    throw new InvalidRequestError(
      "judgeStop() takes {request, reply, nudges}\nGive two strings, and as nudges the list of replies already nudged.",
    );
  }
  if (!isListOf(calls, isCall) || !isListOf(todos, isText)) {
    throw new InvalidRequestError(
      "judgeStop() cannot read calls or todos\nGive a list of {name, argument, afterNudge}, and a list of strings.",
    );
  }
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
    const policy = policyFrom({ ...options, keepReader: true });
    if (isSwitchedOff()) return unjudged("off");
    return permitted(await judged({ ...stop, nudges: stop.nudges ?? [] }, policy), policy);
  } catch (error) {
    return failed(error);
  }
}

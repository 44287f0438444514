import { ask } from "../../core/ask.js";
import { DecisionModelError, type FailureKind, messageOf, SaysoError } from "../../core/errors.js";
import type { CallOptions, DecisionModel, DecisionRequest, ModelResult } from "../../core/model.js";
import { mapValues } from "../../core/records.js";
import { restate } from "./restate.js";
import { after, fromPart, wrapBoth } from "./wrap.js";

/** Failures that will not pass, but that are no fault of the request or the settings either. */
const LASTING_OUTAGES: readonly FailureKind[] = ["quota", "invalid_reply", "unavailable"];
const FAILURES_BEFORE_A_REST = 3;
const REST_MS = 30_000;

/** A model's failures since its last answer. */
export interface Outage {
  failures?: number;
  last?: string;
  restsUntil?: number;
}

function couldNotAnswer(error: unknown): boolean {
  if (error instanceof DecisionModelError) return error.retryable || LASTING_OUTAGES.includes(error.kind);
  // A model of the user's own throws whatever its client does.
  return !(error instanceof SaysoError);
}

/**
 * Asks `backup` when `model` could not answer, and first while `model` keeps failing. A wrong request, a wrong key and a
 * refusal are not asked again. Whoever makes the wrapper anew for each call keeps the `outage`.
 */
export function withFallback(model: DecisionModel, backup: DecisionModel, outage: Outage = {}): DecisionModel {
  async function askModel(request: DecisionRequest, options?: CallOptions): Promise<ModelResult> {
    // After a rest, one call finds out whether the model is back, and the others do not wait with it.
    if (outage.restsUntil) outage.restsUntil = Date.now() + REST_MS;
    try {
      const result = await ask(model, request, options);
      outage.failures = outage.restsUntil = 0;
      return fromPart(result, model, whole);
    } catch (error) {
      if (couldNotAnswer(error) && !options?.signal?.aborted) {
        outage.failures = (outage.failures ?? 0) + 1;
        outage.last = messageOf(error).split("\n")[0];
        if (outage.failures >= FAILURES_BEFORE_A_REST) outage.restsUntil = Date.now() + REST_MS;
      }
      throw error;
    }
  }

  const whole: DecisionModel = wrapBoth(model.id, { main: model, other: backup }, async (request, options) => {
    const rests = Date.now() < (outage.restsUntil ?? 0);
    let uncertain = false;
    if (!rests) {
      try {
        return await askModel(request, options);
      } catch (error) {
        if (!couldNotAnswer(error) || options?.signal?.aborted) throw error;
        uncertain = !(error instanceof DecisionModelError) || error.uncertain;
      }
    }
    const cause = `${model.id} ${rests ? "keeps failing" : "failed"}: ${outage.last}`;
    try {
      const result = fromPart(await ask(backup, request, after(model, options)), backup, whole);
      return {
        ...result,
        sources: mapValues(result.sources, (source) => ({ backup: backup.id, ...source })),
        warnings: [`${backup.id} answered, because ${cause}`, ...result.warnings],
      };
    } catch (second) {
      if (!(second instanceof DecisionModelError) || second.kind === "refused") throw second;
      const failure = restate(second, `asked because ${cause}`, uncertain);
      if (!rests) throw failure;
      // A rest saves time, and must not cost an answer.
      return askModel(request, options).catch((error) => Promise.reject(couldNotAnswer(error) ? failure : error));
    }
  });
  return whole;
}

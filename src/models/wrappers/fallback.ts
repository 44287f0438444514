import { ask } from "../../core/ask.js";
import { DecisionModelError, type FailureKind, messageOf, SaysoError } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";
import { mapValues } from "../../core/records.js";
import { restate } from "./restate.js";
import { fromPart, wrapBoth } from "./wrap.js";

/** Failures that will not pass, but that are no fault of the request or the settings either. */
const LASTING_OUTAGES: readonly FailureKind[] = ["quota", "invalid_reply", "unavailable"];

function couldNotAnswer(error: unknown): boolean {
  if (error instanceof DecisionModelError) return error.retryable || LASTING_OUTAGES.includes(error.kind);
  // A model of the user's own throws whatever its client does.
  return !(error instanceof SaysoError);
}

/** Asks `backup` when `model` could not answer. A wrong request, a wrong key and a refusal are not asked again. */
export function withFallback(model: DecisionModel, backup: DecisionModel): DecisionModel {
  const whole: DecisionModel = wrapBoth(model.id, { main: model, other: backup }, async (request, options) => {
    let first: unknown;
    try {
      return fromPart(await ask(model, request, options), model, whole);
    } catch (error) {
      if (!couldNotAnswer(error) || options?.signal?.aborted) throw error;
      first = error;
    }
    const cause = `${model.id} failed: ${messageOf(first).split("\n")[0]}`;
    try {
      const result = fromPart(await ask(backup, request, options), backup, whole);
      return {
        ...result,
        sources: mapValues(result.sources, (source) => ({ backup: backup.id, ...source })),
        warnings: [`${backup.id} answered, because ${cause}`, ...result.warnings],
      };
    } catch (second) {
      const failed = second instanceof DecisionModelError && second.kind !== "refused";
      const uncertain = !(first instanceof DecisionModelError) || first.uncertain;
      throw failed ? restate(second, `asked because ${cause}`, uncertain) : second;
    }
  });
  return whole;
}

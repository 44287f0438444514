import { ask } from "../../core/ask.js";
import { messageOf } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";
import { wrap } from "../../core/wrap.js";

/** Calls that measure or probe a model decide nothing. */
const UNRECORDED = ["eval", "learn", "doctor"];

/** Set on a call that an outer wrapper records, so that it is recorded once however models are nested. */
const RECORDED = Symbol.for("sayso.recorded");

/**
 * Records each decision in the journal, under the result's `id`. The entry is written before the call resolves, so it
 * can be labelled at once and outlives a process that exits next. A journal that cannot be written adds a warning.
 */
export function withJournal(model: DecisionModel): DecisionModel {
  return wrap(model, async (request, options = {}) => {
    const { origin = "code", metadata } = options;
    if (options.journal === false || RECORDED in options || UNRECORDED.includes(origin))
      return model.decide(request, options);
    const [time, start] = [new Date().toISOString(), performance.now()];
    const marked = { ...options, [RECORDED]: true };
    // An endpoint's own id need not be unique. It stays in `raw`.
    const result = { ...(await ask(model, request, marked)), id: crypto.randomUUID() };
    const durationMs = Math.round((performance.now() - start) * 10) / 10;
    try {
      const { record } = await import("../../journal/record.js");
      const entry = { ...request, ...result, time, origin: String(origin), model: String(model.id), durationMs };
      await record({ ...entry, metadata, labels: {} }, model.info);
      return result;
    } catch (error) {
      return { ...result, warnings: [...result.warnings, `the decision was not recorded: ${messageOf(error)}`] };
    }
  });
}

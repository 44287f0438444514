import { ask } from "../../core/ask.js";
import { messageOf } from "../../core/errors.js";
import type { CallOptions, DecisionModel } from "../../core/model.js";

/** Calls that measure or probe a model decide nothing. */
const UNRECORDED = ["eval", "learn", "doctor"];

/** Set on a call that an outer wrapper records, so that it is recorded once however models are nested. */
const RECORDED = Symbol.for("sayso.recorded");

type RecordedCall = CallOptions & { [RECORDED]?: { standIn?: string } };

/** Tells the journal that a backup answered this call, so that its answer is not taken for a change behind an alias. */
export function noteStandIn(call: RecordedCall | undefined, id: string): void {
  const notes = call?.[RECORDED];
  // Of nested fallbacks, the innermost reports first.
  if (notes) notes.standIn ??= String(id);
}

/**
 * Records each decision in the journal, under the result's `id`. The entry is written before the call resolves, so it
 * can be labelled at once and outlives a process that exits next. A journal that cannot be written adds a warning.
 */
export function withJournal(model: DecisionModel): DecisionModel {
  return {
    id: model.id,
    limits: model.limits,
    close: () => model.close?.(),
    async decide(request, options = {}) {
      const { origin = "code" } = options;
      if (RECORDED in options || UNRECORDED.includes(origin)) return model.decide(request, options);
      const [time, start] = [new Date().toISOString(), performance.now()];
      const marked: RecordedCall = { ...options, [RECORDED]: {} };
      // An endpoint's own id need not be unique. It stays in `raw`.
      const result = { ...(await ask(model, request, marked)), id: crypto.randomUUID() };
      const durationMs = Math.round((performance.now() - start) * 10) / 10;
      try {
        const { record } = await import("../../journal/record.js");
        await record(
          {
            ...request,
            ...result,
            time,
            origin: String(origin),
            model: String(model.id),
            durationMs,
            labels: {},
          },
          marked[RECORDED]?.standIn,
        );
        return result;
      } catch (error) {
        return { ...result, warnings: [...result.warnings, `the decision was not recorded: ${messageOf(error)}`] };
      }
    },
  };
}

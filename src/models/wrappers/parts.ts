// What a cascade and a fallback, which are each made of two models, say of themselves and of their answers.
import type { DecisionModel, ModelInfo, ModelResult } from "../../core/model.js";
import { mapValues } from "../../core/records.js";

/** Local only if both parts are. `usual` is the part that is paid for in the usual course. */
export function jointInfo(usual: DecisionModel, other: DecisionModel): ModelInfo {
  const [a, b] = [usual.info ?? {}, other.info ?? {}];
  return {
    ...a,
    local: b.local === false ? false : a.local && b.local,
    revision: [a.revision, b.revision].filter(Boolean).join(" ") || undefined,
  };
}

/** A part's result, whose sources say where the part runs if the whole's `info` would mislead. */
export function fromPart(result: ModelResult, part: DecisionModel, whole: ModelInfo): ModelResult {
  if (part.info?.local === whole.local) return result;
  const local = part.info?.local ?? null;
  return { ...result, sources: mapValues(result.sources, (source) => ({ local, ...source })) };
}

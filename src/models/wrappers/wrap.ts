// What a wrapper of two models passes on. It uses getters, since a model that a spec names says what it is only once it is loaded.
import type { CallOptions, DecisionModel, ModelResult } from "../../core/model.js";
import { mapValues } from "../../core/records.js";

/** One model made of two, which is local only if both are. Its limits and its price are those of `main`. */
export const wrapBoth = (
  id: string,
  { main, other }: { main: DecisionModel; other: DecisionModel },
  decide: DecisionModel["decide"],
): DecisionModel => ({
  id,
  get info() {
    const [a, b] = [main.info ?? {}, other.info ?? {}];
    const revision = [a.revision, b.revision].filter(Boolean).join(" ") || undefined;
    const certificates =
      a.certificates && b.certificates ? [...a.certificates, ...b.certificates] : (a.certificates ?? b.certificates);
    return { ...a, certificates, local: b.local === false ? false : a.local && b.local, revision };
  },
  get limits() {
    return main.limits;
  },
  takesTags: true,
  async close() {
    await Promise.all([main.close?.(), other.close?.()]);
  },
  decide,
});

/** The options for a part that is asked after `first`. Headers are for one endpoint: the first that is not on this machine. */
export const after = (first: DecisionModel, options?: CallOptions): CallOptions | undefined =>
  options?.headers && !first.info?.local ? { ...options, headers: undefined } : options;

/** A part's result, whose sources say where the part runs if the whole's `info` would mislead. */
export function fromPart(result: ModelResult, part: DecisionModel, whole: DecisionModel): ModelResult {
  if (part.info?.local === whole.info?.local) return result;
  const local = part.info?.local ?? null;
  return { ...result, sources: mapValues(result.sources, (source) => ({ local, ...source })) };
}

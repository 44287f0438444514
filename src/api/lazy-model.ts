import type { DecisionModel } from "../core/model.js";
import type { ModelSpec } from "./model-choice.js";

/** A model that is loaded when it is asked, so that naming it costs nothing. */
export function lazyModel(id: string, load: () => Promise<DecisionModel>): DecisionModel {
  let loaded: DecisionModel | undefined;
  return {
    id,
    get limits() {
      return loaded?.limits;
    },
    close: () => loaded?.close?.(),
    async decide(request, options) {
      loaded = await load();
      return loaded.decide(request, options);
    },
  };
}

/** A part for a wrapper: the model itself, or the one that a spec names at the time of each call. */
export function modelFrom(spec: ModelSpec): DecisionModel {
  if (typeof spec !== "string") return spec;
  return lazyModel(spec, async () => (await import("./resolve-model.js")).bareModel(spec));
}

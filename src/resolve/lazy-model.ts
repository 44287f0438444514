import { checkedModel } from "../core/check-model.js";
import type { DecisionModel } from "../core/model.js";
import type { ModelSpec } from "./model-choice.js";

/** A part for a wrapper: the model itself, or the one that a spec names at the time of each call. */
export function modelFrom(spec: ModelSpec, place: string): DecisionModel {
  if (typeof spec !== "string") return checkedModel(spec, place);
  let loaded: DecisionModel | undefined;
  return {
    id: spec,
    get info() {
      return loaded?.info;
    },
    get limits() {
      return loaded?.limits;
    },
    close: () => loaded?.close?.(),
    async decide(request, options) {
      loaded = await (await import("./resolve-model.js")).bareModel(spec);
      return loaded.decide(request, options);
    },
  };
}

import { checkingRequests } from "../core/ask.js";
import { checkedModel } from "../core/check-model.js";
import type { DecisionModel } from "../core/model.js";
import { metered } from "../models/wrappers/budget.js";
import { type Makeup, madeOf } from "./makeup.js";
import type { ModelSpec } from "./model-choice.js";

/** A budget passes through these, and is charged by their parts. */
const wrappers = new WeakSet<DecisionModel>();

/** A wrapper round parts from `modelFrom`, as a program gets it. */
export function wrapperOfParts(model: DecisionModel, makeup: Makeup): DecisionModel {
  wrappers.add(model);
  return checkingRequests(madeOf(model, makeup));
}

const partFrom = (model: DecisionModel): DecisionModel => (wrappers.has(model) ? model : metered(model));

/** A part for a wrapper: the model itself, or the one that a spec names at the time of each call. */
export function modelFrom(spec: ModelSpec, place: string): DecisionModel {
  if (typeof spec !== "string") return partFrom(checkedModel(spec, place));
  let loaded: DecisionModel | undefined;
  return {
    id: spec,
    get info() {
      return loaded?.info;
    },
    get limits() {
      return loaded?.limits;
    },
    takesTags: true,
    close: () => loaded?.close?.(),
    async decide(request, options) {
      loaded = metered(await (await import("./resolve-model.js")).bareModel(spec));
      return loaded.decide(request, options);
    },
  };
}

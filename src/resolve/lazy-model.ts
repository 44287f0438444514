import { InvalidRequestError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { isRecord } from "../core/records.js";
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

/** What was given in place of a spec, if it is a model. `place` is how a message names it. */
export function checkedModel(model: DecisionModel, place: string): DecisionModel {
  if (isRecord(model) && typeof model.decide === "function") return model;
  throw new InvalidRequestError(
    `${place} is neither a spec nor a DecisionModel\nGive a string, or an object with decide().`,
  );
}

/** A part for a wrapper: the model itself, or the one that a spec names at the time of each call. */
export function modelFrom(spec: ModelSpec, place: string): DecisionModel {
  if (typeof spec !== "string") return checkedModel(spec, place);
  return lazyModel(spec, async () => (await import("./resolve-model.js")).bareModel(spec));
}

import type { DecisionModel } from "./model.js";

/** The model, with another `decide`. It uses getters, since a model that a spec names says what it is only once it is loaded. */
export const wrap = (model: Omit<DecisionModel, "decide">, decide: DecisionModel["decide"]): DecisionModel => ({
  id: model.id,
  get info() {
    return model.info;
  },
  get limits() {
    return model.limits;
  },
  takesTags: true,
  close: () => model.close?.(),
  decide,
});

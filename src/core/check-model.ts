import { InvalidRequestError } from "./errors.js";
import type { CustomModel, DecisionModel } from "./model.js";
import { isRecord } from "./records.js";
import { withTags } from "./tags.js";

/** One for each model, since an outage is remembered by it. */
const adapted = new WeakMap<CustomModel, DecisionModel>();

/** What was given in place of a spec, if it is a model. `place` is how a message names it. */
export function checkedModel(model: CustomModel, place: string): DecisionModel {
  if (!isRecord(model) || typeof model.decide !== "function") {
    throw new InvalidRequestError(
      `${place} is neither a spec nor a DecisionModel\nGive a string, or an object with decide().`,
    );
  }
  // Every use of a model goes through `ask`, which fills in what a result lacks.
  if (model.takesTags) return model as DecisionModel;
  const whole = adapted.get(model) ?? withTags(model);
  adapted.set(model, whole);
  return whole;
}

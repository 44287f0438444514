import { InvalidRequestError } from "./errors.js";
import type { CustomModel, DecisionModel } from "./model.js";
import { isRecord } from "./records.js";

/** What was given in place of a spec, if it is a model. `place` is how a message names it. */
export function checkedModel(model: CustomModel, place: string): DecisionModel {
  // Every use of a model goes through `ask`, which fills in what a result lacks.
  if (isRecord(model) && typeof model.decide === "function") return model as DecisionModel;
  throw new InvalidRequestError(
    `${place} is neither a spec nor a DecisionModel\nGive a string, or an object with decide().`,
  );
}

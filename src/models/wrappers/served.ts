import { DecisionModelError, InvalidRequestError } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";

const ADVICE = "Send the part that matters, or ask about it in pieces.";

/** A model as the tools and the server offer it. Their callers cannot set `truncate`, so none is told to. */
export function served(model: DecisionModel, truncate: boolean | undefined): DecisionModel {
  return {
    id: model.id,
    info: model.info,
    limits: model.limits,
    close: () => model.close?.(),
    async decide(request, options) {
      try {
        return await model.decide(request, { ...options, truncate });
      } catch (error) {
        if (!(error instanceof DecisionModelError && error.message.includes("--truncate"))) throw error;
        throw new InvalidRequestError(`${error.message.split("\n")[0]}\n${ADVICE}`, { cause: error });
      }
    },
  };
}

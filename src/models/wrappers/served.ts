import { DecisionModelError, InvalidRequestError } from "../../core/errors.js";
import type { CallOptions, DecisionModel } from "../../core/model.js";
import { mapValues } from "../../core/records.js";
import { wrap } from "../../core/wrap.js";

const ADVICE = "Send the part that matters, or ask about it in pieces.";

/** A model as the tools and the server offer it. Their callers cannot set `truncate`, so none is told to. */
export function served(model: DecisionModel, reading: Pick<CallOptions, "truncate" | "verbatim"> = {}): DecisionModel {
  return wrap(model, async (request, options) => {
    try {
      const result = await model.decide(request, { ...options, ...reading });
      // Which texts a file was learned from is none of a caller's business.
      return { ...result, sources: result.sources && mapValues(result.sources, ({ seen: _, ...source }) => source) };
    } catch (error) {
      if (!(error instanceof DecisionModelError && error.truncatable)) throw error;
      throw new InvalidRequestError(`${error.message.split("\n")[0]}\n${ADVICE}`, { cause: error });
    }
  });
}

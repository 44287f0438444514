import type { DecisionModel } from "../core/model.js";
import type { HostedCallOptions } from "../models/hosted/index.js";

/** A model whose hosted parts, behind any wrappers, send through `fetch`. */
export function withFetch(model: DecisionModel, fetch: HostedCallOptions["fetch"]): DecisionModel {
  if (!fetch) return model;
  return {
    id: model.id,
    info: model.info,
    limits: model.limits,
    close: () => model.close?.(),
    decide(request, options) {
      const call: HostedCallOptions = { ...options, fetch };
      return model.decide(request, call);
    },
  };
}

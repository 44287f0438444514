import { checkingRequests } from "../core/ask.js";
import { checkMembers } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { type CascadeOptions, cascade as cascadeOf } from "../models/wrappers/cascade.js";
import { modelFrom } from "../resolve/lazy-model.js";
import type { ModelSpec } from "../resolve/resolve-model.js";

export type { CascadeOptions };

/**
 * A model that keeps a learned file's certified answers, and asks `next` the rest. `sources` says who answered.
 * @example const model = cascade("triage.sayso.json", "typesafe/jev-latest", { audit: 0.02 });
 */
export function cascade(learned: ModelSpec, next: ModelSpec, options: CascadeOptions = {}): DecisionModel {
  checkMembers(options, ["audit"], "the last argument of cascade()");
  const { audit = 0 } = options;
  if (!(typeof audit === "number" && audit >= 0 && audit <= 1)) {
    throw new InvalidRequestError(`audit is ${String(audit)}\nGive a share from 0 to 1, such as 0.02.`);
  }
  const first = modelFrom(learned, "the first argument of cascade()");
  return checkingRequests(cascadeOf(first, modelFrom(next, "the second argument of cascade()"), { audit }));
}

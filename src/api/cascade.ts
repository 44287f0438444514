import type { DecisionModel } from "../core/model.js";
import { type CascadeOptions, cascade as cascadeOf } from "../models/wrappers/cascade.js";
import { modelFrom, wrapperOfParts } from "../resolve/lazy-model.js";
import type { ModelSpec } from "../resolve/resolve-model.js";
import { checkNumbers } from "./wrappers.js";

export type { CascadeOptions };

/**
 * A model that keeps a learned file's certified answers, or any model's of at least `minConfidence`, and asks `next` the
 * rest. `sources` says who answered.
 * @example const model = cascade("triage.sayso.json", "typesafe/jev-latest", { audit: 0.02 });
 * @example const model = cascade("local", "typesafe/jev-latest", { minConfidence: 0.8 });
 */
export function cascade(first: ModelSpec, next: ModelSpec, options: CascadeOptions = {}): DecisionModel {
  checkNumbers(options, {
    names: ["minConfidence", "audit"],
    of: "cascade()",
    test: (value) => value >= 0 && value <= 1,
    fix: "Give a number from 0 to 1.",
  });
  const cheap = modelFrom(first, "the first argument of cascade()");
  const whole = cascadeOf(cheap, modelFrom(next, "the second argument of cascade()"), options);
  return wrapperOfParts(whole, { marks: ["cascade", options.minConfidence], parts: [first, next] });
}

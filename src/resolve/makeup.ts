// What sayso's own model objects were made from. Their ids do not say, and a batch must not go on with another.
import type { DecisionModel } from "../core/model.js";
import type { ModelSpec } from "./model-choice.js";

export interface Makeup {
  /** The options that its answers depend on, as JSON. Never a key. */
  marks?: unknown[];
  parts?: ModelSpec[];
}

const makeups = new WeakMap<object, Makeup>();

export function madeOf(model: DecisionModel, makeup: Makeup): DecisionModel {
  makeups.set(model, makeup);
  return model;
}

export const makeupOf = (spec: ModelSpec | undefined): Makeup | undefined =>
  typeof spec === "object" ? makeups.get(spec) : undefined;

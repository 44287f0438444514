import type { DecisionModel } from "../core/model.js";
import type { Outage } from "../models/wrappers/fallback.js";
import type { Target } from "./model-choice.js";

const hostedOutages: Record<string, Outage> = {};
const givenOutages = new WeakMap<DecisionModel, Outage>();

/** Models are resolved anew for each decision, and an outage lasts from one to the next. */
export function outageOf(target: Target): Outage | undefined {
  if (target.kind === "given")
    return givenOutages.set(target.model, givenOutages.get(target.model) ?? {}).get(target.model);
  if (target.kind !== "hosted") return undefined;
  const key = `${target.endpoint.id} ${target.endpoint.url}`;
  hostedOutages[key] ??= {};
  return hostedOutages[key];
}

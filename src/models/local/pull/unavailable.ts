import { DecisionModelError } from "../../../core/errors.js";

export const COPY_INSTEAD =
  "run `sayso pull` on another machine, copy its models folder here and set SAYSO_MODELS to it";
export const HOSTED_INSTEAD = "name a hosted model, such as --model typesafe/jev-latest";

/** The embedded model cannot be had: what happened, and the things that the user can do instead. */
export function unavailable(problem: string, ...remedies: string[]): DecisionModelError {
  return new DecisionModelError(`${problem}\n${remedies.join("; or ")}.`, { kind: "unavailable" });
}

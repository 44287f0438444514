import type { Outcome } from "../core/questions.js";

/** An outcome as people say it. A level is known by its text where that is at hand. */
export function outcomeText(outcome: Outcome, levels?: readonly string[]): string {
  if (typeof outcome === "boolean") return outcome ? "yes" : "no";
  return levels?.[Number(outcome)] ?? String(outcome);
}

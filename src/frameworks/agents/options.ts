// The options that the guard, the router and the nudge have in common.
import { InvalidRequestError } from "../../core/errors.js";

export function checkFunctions(members: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(members)) {
    if (value === undefined || typeof value === "function") continue;
    throw new InvalidRequestError(`${name} is not a function\nGive one, or leave it out.`);
  }
}

export function checkNames(names: unknown, place: string): void {
  if (names === undefined || (Array.isArray(names) && names.every((name) => typeof name === "string"))) return;
  throw new InvalidRequestError(`${place} is not a list of names\nGive the tools by name: ["search", "run_sql"].`);
}

/** Hands an outcome to the program's listener. The run goes on after a failure, so without one that is a warning. */
export async function report<Outcome extends { error?: string }>(
  part: string,
  outcome: Outcome,
  listener: ((outcome: Outcome) => unknown) | undefined,
): Promise<void> {
  if (listener) await listener(outcome);
  else if (outcome.error !== undefined) process.emitWarning(`sayso's ${part} got no answer: ${outcome.error}`);
}

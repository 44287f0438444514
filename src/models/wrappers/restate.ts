import { DecisionModelError } from "../../core/errors.js";

/** The same failure, with what a wrapper knows beside it: a note on its first line, or an earlier attempt's doubt. */
export function restate(error: DecisionModelError, note: string, uncertain: boolean): DecisionModelError {
  const { kind, status, retryable, retryAfterMs, truncatable, cause } = error;
  const message = error.message.replace(/$/m, () => ` (${note})`);
  const details = { kind, status, retryable, retryAfterMs, truncatable, uncertain: uncertain || error.uncertain };
  return new DecisionModelError(message, cause === undefined ? details : { ...details, cause });
}

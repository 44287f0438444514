import { DecisionModelError } from "../../core/errors.js";

/** The same failure, with what a wrapper knows beside it: a note on its first line, or an earlier attempt's doubt. */
export function restate(error: DecisionModelError, note: string, uncertain: boolean): DecisionModelError {
  const { kind, status, retryable, retryAfterMs, cause } = error;
  return new DecisionModelError(
    error.message.replace(/$/m, () => ` (${note})`),
    {
      kind,
      status,
      retryable,
      retryAfterMs,
      uncertain: uncertain || error.uncertain,
      ...(cause !== undefined && { cause }),
    },
  );
}

import { isRecord } from "../core/records.js";

/** What an endpoint says went wrong. */
export interface ReportedError {
  message: string;
  /** Every machine-readable name that it gives the error. */
  codes: string[];
}

const texts = (values: readonly unknown[]): string[] =>
  values.flatMap((value) => (typeof value === "string" || typeof value === "number" ? String(value) : []));

function codesOf({ error_type, code, type, param, metadata, details }: Record<string, unknown>): unknown[] {
  // OpenRouter says more in `metadata`, and Google and Anthropic in `details`.
  const more = [metadata, details].flat().filter(isRecord);
  const reasons = more.flatMap(({ error_type, error_code, limit_source, reason, flagged_input, reasons, patterns }) => [
    error_type,
    error_code,
    limit_source,
    reason,
    (flagged_input ?? reasons ?? patterns) !== undefined && "flagged",
  ]);
  return [error_type, code, type, typeof param === "string" && `param ${param}`, ...reasons];
}

/** Reads an error body in any host's shape. The request's own content, which some hosts echo, is left out. */
export function readError(body: unknown): ReportedError {
  // Gemini's chat endpoint wraps its errors in an array.
  if (Array.isArray(body)) return readError(body.find(isRecord));
  if (!isRecord(body)) return { message: "", codes: [] };
  const found: unknown = body.error ?? body.detail ?? body.errors ?? body;
  const entries = (Array.isArray(found) ? found : [found])
    .slice(0, 3)
    .map((entry): Record<string, unknown> => (isRecord(entry) ? entry : { message: entry }));
  const messages = entries.map(({ loc, message, msg }) =>
    texts([Array.isArray(loc) ? texts(loc).join(".") : undefined, message ?? msg]).join(": "),
  );
  return {
    message: messages.filter(Boolean).join("; "),
    codes: texts([body.code, ...entries.flatMap(codesOf)]),
  };
}

import { isRecord } from "../core/records.js";

/** What an endpoint says went wrong. */
export interface ReportedError {
  message: string;
  /** Every machine-readable name that it gives the error. */
  codes: string[];
}

const texts = (values: readonly unknown[]): string[] =>
  values.flatMap((value) => (typeof value === "string" || typeof value === "number" ? String(value) : []));

/** Reads an error body in any host's shape. The request's own content, which some hosts echo, is left out. */
export function readError(body: unknown): ReportedError {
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
    codes: texts([body.code, ...entries.flatMap((entry) => [entry.error_type, entry.code, entry.type])]),
  };
}

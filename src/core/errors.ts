import type { Answer } from "./answers.js";
import type { DecisionResult } from "./model.js";

/** The base of every error that sayso throws. The message says what happened; any further lines say what to do. */
export class SaysoError extends Error {
  override name = "SaysoError";
}

/** The call was wrong in itself, so no model was asked: an empty input, say, or a misspelt member. */
export class InvalidRequestError extends SaysoError {
  override name = "InvalidRequestError";
}

/** A setting or a model spec is wrong. */
export class SettingsError extends SaysoError {
  override name = "SettingsError";
}

/** One of the user's files cannot be read or written, or does not hold what it should. */
export class FileError extends SaysoError {
  override name = "FileError";
}

export type FailureKind =
  /** The key is missing or was not accepted. */
  | "auth"
  /** The credit or quota is spent. */
  | "quota"
  | "rate_limit"
  /** The model turned this request down: too long, too many options, an unknown model. */
  | "invalid_request"
  /** The reply cannot be an answer to the request. */
  | "invalid_reply"
  | "refused"
  | "connection"
  | "timeout"
  /** The endpoint or the model's process failed. */
  | "server"
  /** The embedded model's weights or runtime could not be had. */
  | "unavailable";

export interface FailureDetails extends ErrorOptions {
  kind: FailureKind;
  status?: number;
  retryable?: boolean;
  uncertain?: boolean;
  retryAfterMs?: number;
  truncatable?: boolean;
}

const PASSING_FAILURES: readonly FailureKind[] = ["rate_limit", "connection", "timeout", "server"];

/** A model was asked and gave no answer. */
export class DecisionModelError extends SaysoError {
  override name = "DecisionModelError";
  readonly kind: FailureKind;
  /** The HTTP status, if there was one. */
  readonly status?: number;
  /** Whether asking again may succeed. */
  readonly retryable: boolean;
  /** Whether the request may have been processed and billed. */
  readonly uncertain: boolean;
  /** How long the endpoint asked callers to wait. */
  readonly retryAfterMs?: number;
  /** True where the input was too long, and `truncate` would get an answer. */
  readonly truncatable?: boolean;

  constructor(message: string, details: FailureDetails) {
    super(message, details);
    this.kind = details.kind;
    this.status = details.status;
    this.retryable = details.retryable ?? PASSING_FAILURES.includes(details.kind);
    this.uncertain = details.uncertain ?? false;
    this.retryAfterMs = details.retryAfterMs;
    this.truncatable = details.truncatable;
  }
}

/** The model declined at least one question. The other answers are kept here. */
export class RefusalError extends DecisionModelError {
  override name = "RefusalError";
  /** The answers that were given. */
  readonly answers: Record<string, Answer>;

  constructor(
    /** The names of the questions that were declined. */
    readonly refused: readonly string[],
    /** The result without them. */
    readonly result: DecisionResult,
  ) {
    const names = refused.map((name) => JSON.stringify(name)).join(", ");
    super(`the model refused to answer ${names}\nReword the question, or ask another model.`, { kind: "refused" });
    this.answers = result.answers;
  }
}

/** The message of anything that was thrown. */
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

import { DecisionModelError, type FailureKind, InvalidRequestError, messageOf, RefusalError } from "../core/errors.js";
import type { ModelResult } from "../core/model.js";
import type { WireName } from "../settings/providers.js";
import { readDecisionsRequest } from "./decisions-server.js";
import { type IncomingRequest, SchemaError } from "./server.js";
import { readSystemOneRequest } from "./systemone-server.js";

export interface HttpReply {
  status: number;
  headers: Record<string, string>;
  body: object;
}

export const WIRE_SERVERS = {
  systemone: { read: readSystemOneRequest, idHeader: "x-typesafe-request-id" },
  decisions: { read: readDecisionsRequest, idHeader: "x-request-id" },
};

/**
 * A wire's reply with the decision's id as its request id. Neither wire has a place for sources or warnings, but the
 * clients of both pass over members that they do not know.
 */
export function resultReply(
  wire: WireName,
  { reply, sources }: IncomingRequest,
  result: ModelResult,
  model?: string,
): HttpReply {
  const { id, warnings } = result;
  return {
    status: 200,
    headers: { [WIRE_SERVERS[wire].idHeader]: id },
    body: { ...reply(result, model), sources: sources(result), ...(warnings.length > 0 && { warnings }) },
  };
}

const STATUS_OF: Record<FailureKind, number> = {
  auth: 401,
  quota: 402,
  rate_limit: 429,
  invalid_request: 400,
  refused: 422,
  invalid_reply: 502,
  connection: 502,
  timeout: 504,
  server: 500,
  unavailable: 503,
};

/** What each wire calls a status: System One's `error_type`, then the `type` and `code` of Decisions. */
const NAMES: Record<number, readonly [string, string, string | null]> = {
  400: ["api_usage_error", "invalid_request_error", null],
  401: ["authentication_error", "invalid_request_error", "invalid_api_key"],
  402: ["billing_error", "insufficient_quota", "insufficient_quota"],
  429: ["rate_limit_error", "requests", "rate_limit_exceeded"],
  500: ["server_error", "server_error", null],
};

/** The body of an error with this status, in a wire's own shape. */
export function errorBody(wire: WireName, status: number, message: string, param: string | null = null): object {
  const [errorType, type, code] = NAMES[status] ?? NAMES[status < 500 ? 400 : 500] ?? [];
  return wire === "systemone"
    ? { detail: { error_type: errorType, message } }
    : { error: { message, type, param, code } };
}

/** How an endpoint on this wire reports anything that reading a request, or asking a model, threw. */
export function errorReply(wire: WireName, error: unknown): HttpReply {
  const message = messageOf(error).replaceAll("\n", ". ");
  if (error instanceof SchemaError && wire === "systemone") {
    const detail = [{ type: "value_error", loc: ["body", ...error.param.split(".")], msg: message }];
    return { status: 422, headers: {}, body: { detail } };
  }
  if (error instanceof RefusalError) {
    // OpenRouter's wording, which callers already look for.
    const refusal = `The model refused to answer question ${JSON.stringify(error.refused[0])}`;
    return { status: STATUS_OF.refused, headers: {}, body: errorBody(wire, STATUS_OF.refused, refusal) };
  }
  const failure = error instanceof DecisionModelError ? error : undefined;
  const status = failure ? STATUS_OF[failure.kind] : error instanceof InvalidRequestError ? 400 : 500;
  const wait = failure?.retryAfterMs;
  return {
    status: status === 402 && wire === "decisions" ? 429 : status,
    headers: wait === undefined ? {} : { "retry-after": `${Math.ceil(wait / 1000)}`, "retry-after-ms": `${wait}` },
    body: errorBody(wire, status, message, error instanceof SchemaError ? error.param : null),
  };
}

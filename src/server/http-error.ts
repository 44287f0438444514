import { DecisionModelError, SaysoError } from "../core/errors.js";
import { errorBody, errorReply, type HttpReply } from "../wire/respond.js";

/** A request that the server turns away by itself, before any model sees it. */
export class HttpError extends SaysoError {
  override name = "HttpError";

  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

const JSON_RPC = { parseError: -32700, serverError: -32000 };

function ownReply(path: string, { status, headers, message }: HttpError): HttpReply {
  const line = message.replaceAll("\n", ". ");
  if (path === "/mcp") {
    const error = { code: status === 400 ? JSON_RPC.parseError : JSON_RPC.serverError, message: line };
    return { status, headers, body: { jsonrpc: "2.0", id: null, error } };
  }
  // Both wires' clients may call any other route, so its errors have both shapes.
  const body = {
    ...(path !== "/v1/decisions" && errorBody("systemone", status, line)),
    ...(path !== "/v1/systemone" && errorBody("decisions", status, line)),
  };
  return { status, headers, body };
}

/** The response for anything that a route threw, in the shape that the route's clients read. */
export function errorResponse(path: string, error: unknown): Response {
  const known =
    error instanceof SaysoError ? error : new SaysoError("sayso failed unexpectedly\nSee the server's log.");
  const { status, headers, body } =
    known instanceof HttpError
      ? ownReply(path, known)
      : errorReply(path === "/v1/systemone" ? "systemone" : "decisions", known);
  // OpenAI's client would otherwise repeat any 429 or 5xx, a spent quota included.
  const final = known instanceof DecisionModelError && !known.retryable;
  return new Response(JSON.stringify(body), {
    status,
    headers: { "content-type": "application/json", ...headers, ...(final && { "x-should-retry": "false" }) },
  });
}

import type { IncomingHttpHeaders } from "node:http";
import type { Http2Bindings, HttpBindings } from "@hono/node-server";
import { getPath } from "hono/utils/url";
import { messageOf, SaysoError } from "../core/errors.js";
import { errorResponse } from "./http-error.js";
import { METHODS, type Parts, routes } from "./routes.js";

interface AppParts extends Parts {
  checkSite(headers: IncomingHttpHeaders): void;
  log(message: string): void;
}

type Handler = (request: Request, env: HttpBindings | Http2Bindings) => Promise<Response>;

/** What every request goes through: the check of Host and Origin, its route, and the metrics. */
export function serverApp(parts: AppParts): Handler {
  const { checkSite, metrics, log } = parts;

  function failed(path: string, error: unknown): Response {
    if (!(error instanceof SaysoError)) log((error instanceof Error && error.stack) || messageOf(error));
    return errorResponse(path, error);
  }

  const app = routes(parts).onError((error, c) => failed(c.req.path, error));
  return async (request, env) => {
    const start = performance.now();
    const path = getPath(request);
    let response: Response;
    try {
      checkSite(env.incoming.headers);
      response = await app.fetch(request, env);
    } catch (error) {
      response = failed(path, error);
    }
    metrics.countRequest(METHODS.has(path) ? path : "other", response.status, (performance.now() - start) / 1000);
    return response;
  };
}

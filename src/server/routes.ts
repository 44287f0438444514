import type { IncomingHttpHeaders } from "node:http";
import type { Http2Bindings, HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { getPath } from "hono/utils/url";
import { ask, checkRequest } from "../core/ask.js";
import { messageOf, SaysoError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { isStalled } from "../models/local/connection.js";
import { WIRE_NAMES } from "../settings/providers.js";
import { resultReply, WIRE_SERVERS } from "../wire/respond.js";
import { readJson, tooLarge } from "./body.js";
import { hangUpOf } from "./hang-up.js";
import { errorResponse, HttpError } from "./http-error.js";
import type { McpEndpoint } from "./mcp/http.js";
import type { Metrics } from "./metrics.js";
import type { PageOptions } from "./page/api.js";
import { pageRoutes } from "./page/routes.js";
import type { RequestQueue } from "./queue.js";
import type { ServedModels } from "./served-models.js";
import type { Tokens } from "./tokens.js";

type Env = { Bindings: HttpBindings };
type Handler = (request: Request, env: HttpBindings | Http2Bindings) => Promise<Response>;

interface Parts extends Pick<PageOptions, "file"> {
  models: ServedModels;
  tokens: Tokens;
  queue: RequestQueue;
  metrics: Metrics;
  mcp: McpEndpoint;
  checkSite(headers: IncomingHttpHeaders): void;
  log(message: string): void;
}

/** The method of each route that is the server's own. The page has the rest. */
const METHODS = new Map([
  ["/v1/systemone", "POST"],
  ["/v1/decisions", "POST"],
  ["/v1/models", "GET"],
  ["/mcp", "POST"],
  ["/healthz", "GET"],
  ["/metrics", "GET"],
]);

function noSuchRoute(c: Context): never {
  const method = METHODS.get(c.req.path);
  if (method) throw new HttpError(405, `this route takes ${method} only`, { allow: method });
  const routes = [...METHODS].map(([path, verb]) => `${verb} ${path}`).join(", ");
  throw new HttpError(404, `there is no such route\nCheck the base URL. The routes are ${routes}.`);
}

/** The routes, each behind the token that it needs. */
function routes({ models, tokens, queue, metrics, mcp, file }: Parts): Hono<Env> {
  /** A caller's route that holds a place in the queue, from before its body is read until it has answered. */
  const queued =
    (answer: (body: unknown, hangUp: AbortSignal, c: Context) => Promise<Response>) =>
    async (c: Context<Env>): Promise<Response> => {
      const { incoming } = c.env;
      tokens.checkCaller(incoming.headers.authorization);
      const place = queue.enter(incoming);
      const hangUp = hangUpOf(incoming.socket);
      try {
        return await answer(await readJson(incoming, (bytes) => queue.grow(place, bytes)), hangUp, c);
      } finally {
        queue.leave(place);
      }
    };

  const app = new Hono<Env>();
  for (const wire of WIRE_NAMES) {
    app.post(
      `/v1/${wire}`,
      queued(async (json, signal, c) => {
        const incoming = WIRE_SERVERS[wire].read(json);
        const { model, request, unnamed } = incoming;
        const checked = checkRequest(request);
        const result = await ask(await models.pick(model), checked, { signal, origin: "server", unnamed });
        metrics.countAnswers(result);
        const { body, headers } = resultReply(wire, incoming, result);
        return c.json(body, 200, headers);
      }),
    );
  }
  app.post(
    "/mcp",
    queued((body, hangUp, c) => mcp.answer(c.req.raw, body, hangUp)),
  );
  app.get("/v1/models", async (c) => {
    tokens.checkCaller(c.req.header("authorization"));
    return c.json(await models.list());
  });
  app.get("/metrics", (c) => {
    tokens.checkCaller(c.req.header("authorization"));
    return metrics.response();
  });
  app.get("/healthz", (c) => {
    if (queue.closed) return c.json({ status: "stopping" }, 503);
    return isStalled() ? c.json({ status: "stalled" }, 503) : c.json({ status: "ok" });
  });

  app.use(
    "/api/*",
    async (c, next) => {
      tokens.checkOwner(c.req.header("authorization"));
      const place = queue.enter(c.env.incoming);
      await next().finally(() => queue.leave(place));
    },
    bodyLimit({ maxSize: LIMITS.inputBytes, onError: () => Promise.reject(tooLarge()) }),
  );
  app.get("/api/setup", (c) => c.json(models.setup()));

  app.route("/", pageRoutes({ model: () => models.pick(), file }));
  return app.notFound(noSuchRoute);
}

/** What every request goes through: the check of Host and Origin, its route, and the metrics. */
export function serverApp(parts: Parts): Handler {
  const { checkSite, metrics, log } = parts;
  // Hono hands its handler only what is an `Error`, so all failures are met below.
  const app = routes(parts).onError((error) => Promise.reject(error));
  return async (request, env) => {
    const start = performance.now();
    const path = getPath(request);
    let response: Response;
    try {
      checkSite(env.incoming.headers);
      response = await app.fetch(request, env);
    } catch (error) {
      if (!(error instanceof SaysoError)) log((error instanceof Error && error.stack) || messageOf(error));
      response = errorResponse(path, error);
    }
    metrics.countRequest(METHODS.has(path) ? path : "other", response.status, (performance.now() - start) / 1000);
    return response;
  };
}

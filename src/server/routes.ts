import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { WIRE_NAMES } from "../settings/providers.js";
import { BODY_LIMITS, readJson, tooLarge } from "./body.js";
import { hangUpSignal } from "./hang-up.js";
import { HttpError } from "./http-error.js";
import type { McpEndpoint } from "./mcp/http.js";
import type { Metrics } from "./metrics.js";
import { modelList } from "./model-list.js";
import { pageRoutes } from "./page/routes.js";
import type { RequestQueue } from "./queue.js";
import type { Menu } from "./served-models.js";
import type { Tokens } from "./tokens.js";
import { answerOnWire } from "./wire-route.js";

export type Env = { Bindings: HttpBindings };

export interface Parts {
  menu: Menu;
  tokens: Tokens;
  queue: RequestQueue;
  metrics: Metrics;
  mcp: McpEndpoint;
}

/** The method of each route that is the server's own. The page has the rest. */
export const METHODS = new Map([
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
export function routes({ menu, tokens, queue, metrics, mcp }: Parts): Hono<Env> {
  /** A caller's route that holds a place in the queue, from before its body is read until it has answered. */
  const queued =
    (answer: (body: unknown, hangUp: AbortSignal, c: Context) => Promise<Response>) =>
    async (c: Context<Env>): Promise<Response> => {
      const { incoming } = c.env;
      tokens.checkCaller(incoming.headers.authorization);
      const place = queue.enter(incoming);
      try {
        const hangUp = hangUpSignal(incoming.socket);
        return await answer(await readJson(incoming, (bytes) => queue.grow(place, bytes)), hangUp, c);
      } finally {
        queue.leave(place);
      }
    };

  const app = new Hono<Env>();
  for (const wire of WIRE_NAMES) {
    app.post(
      `/v1/${wire}`,
      queued((body, signal) => answerOnWire(wire, body, { menu, signal, onResult: metrics.countAnswers })),
    );
  }
  app.post(
    "/mcp",
    queued((body, hangUp, c) => mcp.answer(c.req.raw, body, hangUp)),
  );
  app.get("/v1/models", async (c) => {
    tokens.checkCaller(c.req.header("authorization"));
    return c.json(await modelList(menu));
  });
  app.get("/metrics", (c) => {
    tokens.checkCaller(c.req.header("authorization"));
    return metrics.response();
  });
  app.get("/healthz", (c) => (queue.closed ? c.json({ status: "stopping" }, 503) : c.json({ status: "ok" })));

  app.use(
    "/api/*",
    async (c, next) => {
      tokens.checkOwner(c.req.header("authorization"));
      const place = queue.enter(c.env.incoming);
      await next().finally(() => queue.leave(place));
    },
    bodyLimit({ maxSize: BODY_LIMITS.bytes, onError: () => Promise.reject(tooLarge()) }),
  );
  app.route("/", pageRoutes({ model: () => menu.pick() }));
  return app.notFound(noSuchRoute);
}

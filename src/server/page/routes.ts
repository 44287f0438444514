import { Hono } from "hono";
import type { DecisionModel } from "../../core/model.js";
import { asset } from "./assets.js";

/**
 * The page and its `/api/*`. The files are public; the caller puts `/api/*` behind the owner's token. `model` is what
 * the Try tab asks. It is called for each request, so saved settings take effect.
 */
export function pageRoutes(options: { model(): Promise<DecisionModel> }): Hono {
  // Loaded on first use, since it brings SQLite.
  let api: Promise<Hono> | undefined;
  return new Hono()
    .get("/", (c) => asset("index.html") ?? c.notFound())
    .get("/assets/:name", (c) => asset(c.req.param("name")) ?? c.notFound())
    .all("/api/*", async (c) => {
      api ??= import("./api.js").then(({ pageApi }) => pageApi(options));
      return (await api).fetch(c.req.raw);
    });
}

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { packageFile } from "../../settings/folders.js";
import type { PageOptions } from "./api.js";

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-cache",
};

/** A file of the built page. Only a name that the folder lists is used as a path. */
function asset(name: string): Response | undefined {
  const folder = packageFile("dist/web");
  if (!readdirSync(folder).includes(name)) return undefined;
  const headers = { ...HEADERS, "content-type": getMimeType(name) ?? "text/plain" };
  return new Response(readFileSync(join(folder, name)), { headers });
}

/** The page and its `/api/*`. The files are public; the caller puts `/api/*` behind the owner's token. */
export function pageRoutes(options: PageOptions): Hono {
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

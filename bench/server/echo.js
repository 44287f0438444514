// The peer: Hono with nothing on it.
import { serve } from "@hono/node-server";
import { Hono } from "hono";

const app = new Hono().post("/v1/:wire", async (c) => c.json(await c.req.json()));
serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 }, ({ port }) =>
  console.log(JSON.stringify({ url: `http://127.0.0.1:${port}` })),
);

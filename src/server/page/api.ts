import { type Context, Hono } from "hono";
import { z } from "zod";
import { label } from "../../api/label.js";
import { ask, checkRequest } from "../../core/ask.js";
import { DecisionModelError, InvalidRequestError, SaysoError } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";
import { PICKS } from "../../journal/picks.js";
import { changeSettings, listSettings } from "../../settings/edit.js";
import { overview, reviewItems } from "./review.js";
import type { SettingsView, Tried } from "./shapes.js";
import { trust } from "./trust.js";

const count = z.coerce.number().int().min(0);
const maxError = z.coerce.number().gt(0).lt(1).default(0.05);
const plain = z.union([z.string(), z.number(), z.boolean()]);

const SHAPES = {
  // `checkRequest` has better messages than a schema.
  decide: z.object({ input: z.unknown().optional(), questions: z.unknown().optional() }),
  review: z.object({ order: z.enum(PICKS).default("unsure"), question: count.optional(), skip: count.default(0) }),
  label: z.object({
    id: z.string(),
    name: z.string(),
    label: z.object({ value: plain, source: z.string().default("page"), random: z.boolean() }).nullable(),
  }),
  trust: z.object({ question: count, maxError, model: z.string().optional() }),
  learn: z.object({ question: count, maxError, embedder: z.enum(["english", "multilingual"]).optional() }),
  settings: z.record(z.string(), plain.nullable()),
};

function checked<T>(shape: z.ZodType<T>, value: unknown): T {
  const { data, error } = shape.safeParse(value);
  if (error) throw new InvalidRequestError(`the request is wrong\n${z.prettifyError(error)}`);
  return data;
}

async function body<T>(c: Context, shape: z.ZodType<T>): Promise<T> {
  // The parser's own message would quote the body, which may hold a key.
  const json = await c.req.json().catch(() => Promise.reject(new InvalidRequestError("the body is not JSON")));
  return checked(shape, json);
}

function failure(error: Error, c: Context): Response {
  if (!(error instanceof SaysoError)) throw error;
  const status = error instanceof InvalidRequestError ? 400 : error instanceof DecisionModelError ? 502 : 500;
  return c.json({ error: { message: error.message } }, status);
}

export function pageApi({ model }: { model(): Promise<DecisionModel> }): Hono {
  const api = new Hono().basePath("/api");
  api.use(async (c, next) => {
    await next();
    c.header("cache-control", "no-store");
    c.header("x-content-type-options", "nosniff");
  });
  api.post("/decide", async (c) => {
    const { input, questions } = await body(c, SHAPES.decide);
    const request = checkRequest({ input, questions });
    const { raw: _, ...tried } = await ask(await model(), request, { origin: "server", signal: c.req.raw.signal });
    return c.json<Tried>(tried);
  });
  api.get("/overview", async (c) => c.json(await overview()));
  api.get("/review", async (c) => {
    const { order, question, skip } = checked(SHAPES.review, c.req.query());
    return c.json(await reviewItems(order, question, skip));
  });
  api.put("/label", async (c) => {
    const { id, name, label: given } = await body(c, SHAPES.label);
    // The page sends a level's index, whatever its text is.
    const options = { question: name, source: given?.source, random: given?.random, levelsFrom: 0 };
    return c.json(await label(id, given ? given.value : null, options));
  });
  api.get("/trust", async (c) => {
    const { question, maxError, model } = checked(SHAPES.trust, c.req.query());
    return c.json(await trust(question, maxError, model));
  });
  api.post("/learn", async (c) => (await import("./learning.js")).learning(await body(c, SHAPES.learn)));
  api.get("/settings", (c) => c.json<SettingsView>(listSettings()));
  api.patch("/settings", async (c) => {
    const notes = await changeSettings(await body(c, SHAPES.settings), c.req.query("key_shown"));
    return c.json<SettingsView>({ ...listSettings(), notes });
  });
  return api.notFound((c) => c.json({ error: { message: "there is no such route" } }, 404)).onError(failure);
}

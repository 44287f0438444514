import { type Context, Hono } from "hono";
import { z } from "zod";
import type { LabelFile } from "../../api/label-file.js";
import { ask, checkRequest } from "../../core/ask.js";
import { DecisionModelError, InvalidRequestError, SaysoError } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";
import { PICKS } from "../../journal/picks.js";
import { changeSettings, listSettings } from "../../settings/edit.js";
import { fileReview, journalReview, overview } from "./review.js";
import type { FileView, ReviewItem, SettingsView, Tried } from "./shapes.js";
import { trust } from "./trust.js";
import { Visits } from "./visits.js";

const count = z.coerce.number().int().min(0);
const maxError = z.coerce.number().gt(0).lt(1).default(0.05);
const plain = z.union([z.string(), z.number(), z.boolean()]);
const label = z.object({
  value: z.union([plain, z.array(z.string())]),
  source: z.string().default("page"),
  random: z.boolean(),
});
const savedLabel = label.extend({ time: z.iso.datetime() }).nullable();
const change = z.object({ id: z.string(), name: z.string(), over: savedLabel });

const SHAPES = {
  // `checkRequest` has better messages than a schema.
  decide: z.object({ input: z.unknown().optional(), questions: z.unknown().optional() }),
  review: z.object({
    visit: z.string().max(100),
    order: z.enum([...PICKS, "disputed"]).default("unsure"),
    question: count.optional(),
  }),
  label: z.union([change.extend({ label }), change.extend({ restore: savedLabel })]),
  carry: z.object({ name: z.string() }),
  trust: z.object({ question: count, maxError, model: z.string().optional() }),
  learn: z.object({
    question: count,
    earlier: z.array(count).default([]),
    maxError,
    embedder: z.enum(["english", "multilingual"]).optional(),
  }),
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

export interface PageOptions {
  /** What the Try tab asks. It is called for each request, so saved settings take effect. */
  model(): Promise<DecisionModel>;
  /** What Review labels in place of the journal. */
  file?: LabelFile;
}

export function pageApi({ model, file }: PageOptions): Hono {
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
  const visits = new Visits();
  const reviewed = file ? fileReview(file.labelling, visits) : journalReview(visits);
  api.get("/review", async (c) => {
    const { visit, order, question } = checked(SHAPES.review, c.req.query());
    const open = visits.get(visit, order);
    return c.json<ReviewItem[]>(open.hasLeft ? [] : await reviewed.next(open, question));
  });
  api.delete("/review", (c) => {
    visits.leave(checked(SHAPES.review, c.req.query()).visit);
    return c.json({});
  });
  api.put("/label", async (c) => c.json(await reviewed.change(await body(c, SHAPES.label))));
  if (file) {
    const { labelling, paths, maxError } = file;
    api.get("/file", (c) => c.json<FileView>({ ...labelling.standing(), paths, maxError }));
    api.post("/file/earlier", async (c) => {
      await labelling.carryOver((await body(c, SHAPES.carry)).name);
      return c.json({});
    });
    api.post("/file/learn", async () => (await import("./learning.js")).learningFile(file));
  }
  api.get("/trust", async (c) => {
    const { question, maxError, model } = checked(SHAPES.trust, c.req.query());
    return c.json(await trust(question, maxError, model));
  });
  api.post("/learn", async (c) => (await import("./learning.js")).learningJournal(await body(c, SHAPES.learn)));
  api.get("/settings", (c) => c.json<SettingsView>(listSettings()));
  api.patch("/settings", async (c) => {
    const notes = await changeSettings(await body(c, SHAPES.settings), c.req.query("key_shown"));
    return c.json<SettingsView>({ ...listSettings(), notes });
  });
  return api.notFound((c) => c.json({ error: { message: "there is no such route" } }, 404)).onError(failure);
}

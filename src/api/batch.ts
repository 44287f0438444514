import { existsSync } from "node:fs";
import { basename } from "node:path";
import { modelAnswerer } from "../batch/answerer.js";
import { type DryRun, dryRun } from "../batch/dry-run.js";
import { redisAnswerer } from "../batch/redis/answerer.js";
import { connect, type RedisOptions } from "../batch/redis/connection.js";
import { sharedTurns } from "../batch/redis/shared-turns.js";
import { type WorkOptions, type WorkSummary, work } from "../batch/redis/worker.js";
import { type BatchOptions, type BatchSummary, namedFormat, runBatch } from "../batch/run.js";
import type { Questions } from "../core/questions.js";
import { loadSqlite } from "../journal/sqlite.js";
import type { Prices } from "../models/wrappers/budget.js";
import { type BatchModelOptions, batchModel, modelName } from "../resolve/batch-model.js";
import { describeModel } from "../resolve/describe-model.js";
import { columnsIn, learnedFileOf, questionsIn } from "../resolve/learned-defaults.js";
import { evenTurns } from "../run/pace.js";

export type BatchRequest = BatchOptions & BatchModelOptions & Partial<RedisOptions>;

export type GivenRequest = Omit<BatchRequest, "questions"> & { questions?: Questions };

/** The request, with a learned file's own questions and columns where it has none. */
export async function withDefaults(request: GivenRequest): Promise<BatchRequest> {
  const { questions, column, model, redis } = request;
  // With Redis, only the workers need have the file.
  const isHere = redis === undefined || (typeof model === "string" && existsSync(model));
  const file = isHere && !(questions && column) ? await learnedFileOf(model) : undefined;
  return { ...request, questions: questions ?? questionsIn(file), column: columnsIn(file, column) };
}

/** Answers every row of a table, with a model in this process or, given `redis`, with the workers there. */
export async function batch(request: BatchRequest): Promise<BatchSummary> {
  const { redis, model } = request;
  // Before a progress folder is made for it.
  loadSqlite();
  if (redis === undefined) {
    return runBatch(
      async (begun) => modelAnswerer(await batchModel(request, () => evenTurns(request.rate), begun?.recipe)),
      request,
    );
  }
  // Only the workers need to have the model; here it is a name.
  const name = typeof model === "object" ? model.id : model;
  const wanted = name?.endsWith(".sayso.json") ? basename(name) : name;
  const connection = await connect({ ...request, redis });
  try {
    return await runBatch(() => redisAnswerer(connection, { ...request, model: wanted }), request);
  } finally {
    connection.client.disconnect();
  }
}

/** What `batch` would ask and pay. It needs no key. `given` is for a model whose price is not known. */
export async function previewBatch(request: BatchRequest, given?: Prices): Promise<DryRun & { model: string }> {
  namedFormat(request);
  const description = describeModel({ model: request.model, fallback: request.fallback });
  const { fallback } = description;
  // What matters is what may be paid for and what may leave the machine.
  const priced = description.kind !== "hosted" && fallback?.kind === "hosted" ? fallback : description;
  const preview = await dryRun(priced.pricePerToken === undefined ? { ...priced, ...given } : priced, request);
  if (priced === fallback) {
    preview.warnings.push(
      `the estimate is for every row going on to ${priced.id}; those that ${modelName(description)} answers cost nothing`,
    );
  }
  return { model: modelName(priced), ...preview };
}

/** Answers the rows that batches put in Redis, with this machine's model and key, until `signal` aborts. */
export async function worker(options: BatchModelOptions & RedisOptions & WorkOptions): Promise<WorkSummary> {
  const connection = await connect(options);
  try {
    const paced = await batchModel(options, (model) => sharedTurns(connection.client, model, options.rate));
    return await work(connection, paced, options);
  } finally {
    connection.client.disconnect();
  }
}

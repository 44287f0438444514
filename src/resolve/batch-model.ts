import { basename } from "node:path";
import type { ModelIdentity, PacedModel } from "../batch/answerer.js";
import { fileDigest } from "../batch/source.js";
import { digestOf } from "../batch/task.js";
import { paceOf, type Turns } from "../run/pace.js";
import { describeModel, type TargetDescription } from "./describe-model.js";
import { resolveModel } from "./resolve-model.js";

export interface BatchModelOptions {
  model?: string;
  fallback?: string;
  /** Rows in hand at once. */
  concurrency?: number;
  /** Hosted requests a second. */
  rate?: number;
}

/** The embedded model sorts the calls that it has by length, so it gets many. */
const CONCURRENCY = { hosted: 16, embedded: 256 };
/** A row that waited longer than this for its turn would use up the time that it has for its retries. */
const LONGEST_WAIT_SECONDS = 120;

/** A name that is the same on every machine. */
export const modelName = ({ kind, id }: TargetDescription): string => (kind === "learned" ? basename(id) : id);

async function marksOf({ kind, id, endpoint }: TargetDescription): Promise<unknown[]> {
  if (kind === "learned") return [kind, await fileDigest(id)];
  if (kind === "local")
    return [id, (await import("../models/local/index.js")).ZERO_SHOT, process.env.SAYSO_PRECISION || null];
  return [id, endpoint];
}

/** The model that the options and the settings name, set up for a whole file. `turnsFor` gives its requests' turns. */
export async function batchModel(
  options: BatchModelOptions,
  turnsFor: (model: ModelIdentity) => Turns,
): Promise<PacedModel> {
  const which = { model: options.model, fallback: options.fallback };
  const description = describeModel(which);
  const parts = description.fallback ? [description, description.fallback] : [description];
  const marks = await Promise.all(parts.map(marksOf));
  const identity = { name: modelName(description), digest: digestOf(JSON.stringify(marks)) };
  const pace = paceOf(turnsFor(identity));
  const retry = { beforeAttempt: pace.beforeAttempt, onPause: pace.onPause };
  const model = await resolveModel({ ...which, retry, requireKey: true });
  const isHosted = parts.some(({ kind }) => kind === "hosted");
  const { concurrency = CONCURRENCY[isHosted ? "hosted" : "embedded"], rate = Number.POSITIVE_INFINITY } = options;
  return { model, identity, pace, concurrency: Math.min(concurrency, Math.ceil(rate * LONGEST_WAIT_SECONDS)) };
}

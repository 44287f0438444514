import { basename } from "node:path";
import type { PacedModel } from "../batch/answerer.js";
import type { ModelIdentity, ModelPart } from "../batch/identity.js";
import { digestOf, fileDigest } from "../batch/source.js";
import { localModel, ZERO_SHOT } from "../models/local/index.js";
import { isKnown, LATEST, type Recipe } from "../models/local/recipes.js";
import type { Budget } from "../models/wrappers/budget.js";
import { paceOf, type Turns } from "../run/pace.js";
import { concurrencyFor } from "../run/pool.js";
import { providerNamed } from "../settings/providers.js";
import { readSettings } from "../settings/settings.js";
import { describeModel, describeTarget, type TargetDescription } from "./describe-model.js";
import { makeupOf } from "./makeup.js";
import { targetOf } from "./model-choice.js";
import { type ModelSpec, resolveModel } from "./resolve-model.js";

export interface BatchModelOptions {
  model?: ModelSpec;
  fallback?: ModelSpec;
  minConfidence?: number;
  budget?: Budget;
  /** Rows in hand at once. */
  concurrency?: number;
  /** Hosted requests a second. */
  rate?: number;
}

/** A row that waited longer than this for its turn would use up the time that it has for its retries. */
const LONGEST_WAIT_SECONDS = 120;

/** A name that is the same on every machine. */
export const modelName = ({ kind, id }: TargetDescription): string => (kind === "learned" ? basename(id) : id);

/** What a model's answers depend on. Stored progress holds a digest of these, so how they are made cannot change. */
async function marksOf({ kind, id, endpoint }: TargetDescription, recipe: Recipe): Promise<unknown[]> {
  if (kind === "learned") return [kind, await fileDigest(id)];
  if (kind !== "local") return [id, endpoint];
  const marks = [id, ZERO_SHOT, process.env.SAYSO_PRECISION || null];
  return id === "local" && recipe.name === "adapter" ? [...marks, recipe.adapter] : marks;
}

/**
 * In format 1 the `llamacpp` preset was on port 8080, so these were a server's marks: as they are now, as the preset's,
 * and as those of an endpoint of the user's own on the preset's new port.
 */
function format1Marks(marks: unknown[][]): string[] {
  const now = JSON.stringify(marks);
  const llamacpp = /\["(?:llamacpp|127\.0\.0\.1:8080)(\/[^"]*","http:\/\/127\.0\.0\.1):(?:8080|9931)\//g;
  return [now, now.replace(llamacpp, '["llamacpp$1:8080/'), now.replaceAll('["llamacpp/', '["127.0.0.1:9931/')];
}

/** Tells apart the weights that one name, such as `local/./FOLDER`, has stood for. */
const revisionOf = ({ kind, id, revision }: TargetDescription, recipe: Recipe): string | undefined =>
  kind === "local" ? localModel({ reader: /^local\/(.+)/s.exec(id)?.[1], recipe }).info?.revision : revision;

/** What a model object's answers depend on, down through its wrappers to their specs. */
async function marksOfParts(spec: ModelSpec): Promise<unknown[]> {
  const makeup = makeupOf(spec);
  if (makeup) return [makeup.marks, ...(await Promise.all((makeup.parts ?? []).map(marksOfParts)))];
  const target = describeTarget(targetOf(spec, readSettings()));
  return [await marksOf(target, LATEST), revisionOf(target, LATEST)];
}

const idsIn = (spec: ModelSpec | undefined): string[] =>
  (makeupOf(spec)?.parts ?? []).flatMap((part) => (typeof part === "string" ? part : [part.id, ...idsIn(part)]));

function partOf(
  target: TargetDescription,
  given: ModelSpec | undefined,
  marks: unknown,
  minConfidence?: number,
): ModelPart {
  const name = modelName(target);
  // Like a vendor's, a given model's name may come to stand for another, which only its replies will show.
  if (target.kind === "given")
    return { name, hosted: true, wrapped: idsIn(given), digest: digestOf(JSON.stringify(marks)) };
  if (target.kind !== "hosted")
    return { name, spec: target.id, hosted: false, digest: digestOf(JSON.stringify(marks)) };
  // The name of a model at the user's own endpoint starts with that host, which no spec does.
  const [, chat = "", start = "", model] = /^(chat:)?([^/]*)(.*)/s.exec(name) ?? [];
  const provider = providerNamed(start) ?? readSettings().decisions.provider;
  return {
    name,
    spec: provider && `${chat}${provider}${model}`,
    hosted: true,
    digest: digestOf([target.endpoint, minConfidence].filter((mark) => mark !== undefined).join(" ")),
  };
}

/**
 * The model that the options and the settings name, set up for a whole file. `turnsFor` gives its requests' turns, and
 * `begunWith` is the recipe that `local` was when a half-done batch began.
 */
export async function batchModel(
  options: BatchModelOptions,
  turnsFor: (model: ModelIdentity) => Turns,
  begunWith?: Recipe,
): Promise<PacedModel> {
  const recipe = begunWith && isKnown(begunWith) ? begunWith : LATEST;
  const { minConfidence, budget } = options;
  const which = { model: options.model, fallback: options.fallback };
  const description = describeModel(which);
  const targets = description.fallback ? [description, description.fallback] : [description];
  const marks = await Promise.all(targets.map((target) => marksOf(target, recipe)));
  if (minConfidence !== undefined) for (const mark of marks) mark.push(minConfidence);
  const given = [which.model, which.fallback];
  const revised = await Promise.all(
    targets.map(async (target, at) =>
      typeof given[at] === "object"
        ? [await marksOfParts(given[at]), minConfidence]
        : [marks[at], revisionOf(target, recipe)],
    ),
  );
  const identity = {
    name: modelName(description),
    digest: digestOf(JSON.stringify(revised)),
    format1Digests: [...new Set(format1Marks(marks))].map(digestOf),
    parts: targets.map((target, at) => partOf(target, given[at], revised[at], minConfidence)),
    ...(targets.some(({ id }) => id === "local") && { recipe }),
  };
  const pace = paceOf(turnsFor(identity));
  const retry = { beforeAttempt: pace.beforeAttempt, onPause: pace.onPause };
  const model = await resolveModel({ ...which, minConfidence, budget, recipe, retry, requireKey: true });
  const { concurrency = concurrencyFor(model), rate = Number.POSITIVE_INFINITY } = options;
  return { model, identity, pace, concurrency: Math.min(concurrency, Math.ceil(rate * LONGEST_WAIT_SECONDS)) };
}

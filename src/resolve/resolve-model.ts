import { InvalidRequestError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import type { Recipe } from "../models/local/recipes.js";
import { type Budget, charged } from "../models/wrappers/budget.js";
import { cascade } from "../models/wrappers/cascade.js";
import { withFallback } from "../models/wrappers/fallback.js";
import { withJournal } from "../models/wrappers/journal.js";
import { type RetryOptions, withRetry } from "../models/wrappers/retry.js";
import { withSpans } from "../models/wrappers/spans.js";
import { keyFor } from "../settings/find-key.js";
import { readSettings } from "../settings/settings.js";
import { hostedAt } from "./hosted.js";
import { chooseModel, type ModelSpec, type Target, targetOf } from "./model-choice.js";
import { outageOf } from "./outages.js";
import { withFetch } from "./with-fetch.js";

export type { ModelSpec };

export interface ResolveOptions {
  /** By default `SAYSO_MODEL`, else the settings file, else `local`. */
  model?: ModelSpec;
  /** After a learned file, the `next` of a cascade; otherwise the model to ask when the first one fails. */
  fallback?: ModelSpec;
  /** Makes any first model a cascade's, which passes on to the fallback its answers of less confidence. */
  minConfidence?: number;
  /** What hosted and given models pay from, for each attempt. */
  budget?: Budget;
  /** Retries a hosted or given model's passing failures. For commands that go through a whole file. */
  retry?: boolean | RetryOptions;
  /** Sends a hosted model's requests, in place of the built-in `fetch` and any proxy. */
  fetch?: typeof fetch;
  /** How a plain `local` answers, first or as the fallback, so that a batch goes on as it began. */
  recipe?: Recipe;
}

/** The model itself, with no fallback and no journal. */
export async function modelOf(target: Target, options: ResolveOptions = {}): Promise<DecisionModel> {
  const { retry, fetch, recipe, budget } = options;
  if (target.kind === "local")
    return (await import("../models/local/index.js")).localModel({ reader: target.reader, recipe });
  if (target.kind === "learned") return (await import("../models/learned/index.js")).learnedModel(target.path);
  const model = withFetch(target.kind === "given" ? target.model : hostedAt(target.endpoint), fetch);
  const paid = budget ? charged(model, budget) : model;
  return retry ? withRetry(paid, retry === true ? {} : retry) : paid;
}

/** The model of one spec, with no fallback and no journal: a part for a wrapper. */
export const bareModel = async (spec: ModelSpec, options?: ResolveOptions): Promise<DecisionModel> =>
  modelOf(targetOf(spec, readSettings()), options);

/** Whether the user has named a model, in `SAYSO_MODEL` or the settings. */
export const namesModel = (): boolean => chooseModel().by !== "default";

/**
 * The one place where settings and specs become a model. With `requireKey`, a hosted model that lacks its key is an
 * error now, not at its first call. Each result of `retry` has a pause of its own, so keep it for the whole file.
 */
export async function resolveModel(options: ResolveOptions & { requireKey?: boolean } = {}): Promise<DecisionModel> {
  const { settings, first, fallback } = chooseModel(options);
  const { minConfidence } = options;
  if (minConfidence !== undefined && !fallback) {
    throw new InvalidRequestError("--min-confidence has no model to pass answers on to\nName one with --fallback.");
  }
  if (options.requireKey && first.kind === "hosted") keyFor(first.endpoint);
  const model = await modelOf(first, options);
  const next = fallback && (await modelOf(fallback, options));
  let whole = model;
  if (next) {
    const isCascade = first.kind === "learned" || minConfidence !== undefined;
    whole = isCascade
      ? cascade(model, next, { minConfidence, audit: settings.audit })
      : withFallback(model, next, outageOf(first));
  }
  return withSpans(settings.journal ? withJournal(whole) : whole);
}

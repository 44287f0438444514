import { checkMembers } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { type BudgetOptions, withBudget as budgeted } from "../models/wrappers/budget.js";
import { type CacheOptions, withCache as caching } from "../models/wrappers/cache.js";
import { withFallback as fallingBack } from "../models/wrappers/fallback.js";
import { RETRY_OPTIONS, type RetryOptions, withRetry as retrying } from "../models/wrappers/retry.js";
import { modelFrom, wrapperOfParts } from "../resolve/lazy-model.js";
import type { ModelSpec } from "../resolve/model-choice.js";

/** Refuses options that are unknown, or that are not numbers which pass `test`. */
export function checkNumbers(
  options: object,
  { names, of, test, fix }: { names: string[]; of: string; test(value: number): boolean; fix: string },
): void {
  checkMembers(options, names, `the last argument of ${of}`);
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || (typeof value === "number" && test(value))) continue;
    throw new InvalidRequestError(`${name} is ${typeof value === "string" ? `"${value}"` : String(value)}\n${fix}`);
  }
}

/**
 * Asks again after a failure that may pass; never after a spent quota. When the endpoint is busy, all callers of the
 * returned model wait together. An attempt whose outcome was uncertain may be billed too.
 * @example withRetry("typesafe/jev-latest", { deadlineMs: 30_000 })
 */
export function withRetry(model: ModelSpec, options: RetryOptions = {}): DecisionModel {
  checkMembers(options, RETRY_OPTIONS, "the last argument of withRetry()");
  return wrapperOfParts(retrying(modelFrom(model, "the first argument of withRetry()"), options), { parts: [model] });
}

/**
 * Asks `backup` when `model` could not answer, and rests a `model` that keeps failing. A wrong request, a wrong key and
 * a refusal are not asked again.
 * @example withFallback("typesafe/jev-latest", "local")
 */
export const withFallback = (model: ModelSpec, backup: ModelSpec): DecisionModel =>
  wrapperOfParts(
    fallingBack(
      modelFrom(model, "the first argument of withFallback()"),
      modelFrom(backup, "the second argument of withFallback()"),
    ),
    { parts: [model, backup] },
  );

/**
 * Asks equal requests once, also those that are in flight together. It keeps results in memory, and none of the texts.
 * @example withCache("typesafe/jev-latest", { maxEntries: 10_000 })
 */
export function withCache(model: ModelSpec, options: CacheOptions = {}): DecisionModel {
  checkNumbers(options, {
    names: ["maxEntries", "ttlMs"],
    of: "withCache()",
    test: (value) => Number.isSafeInteger(value) && value > 0,
    fix: "Give a whole number of at least 1.",
  });
  return wrapperOfParts(caching(modelFrom(model, "the first argument of withCache()"), options), { parts: [model] });
}

/**
 * Fails with the kind `quota` in place of a call that could take the cost of all calls past `maxCost`.
 * @example withBudget("typesafe/jev-latest", { maxCost: 2 })
 */
export function withBudget(model: ModelSpec, options: BudgetOptions): DecisionModel {
  checkNumbers(options, {
    names: ["maxCost", "pricePerToken", "pricePerOutputToken"],
    of: "withBudget()",
    test: (value) => Number.isFinite(value) && value >= 0,
    fix: "Give US dollars, as a number of at least 0.",
  });
  const { maxCost, pricePerToken, pricePerOutputToken } = options;
  if (maxCost === undefined) throw new InvalidRequestError("withBudget() has no maxCost\nGive it in US dollars.");
  if ((pricePerToken === undefined) !== (pricePerOutputToken === undefined)) {
    throw new InvalidRequestError(
      "withBudget() has only one of pricePerToken and pricePerOutputToken\nGive both, with 0 for tokens that are free.",
    );
  }
  return wrapperOfParts(budgeted(modelFrom(model, "the first argument of withBudget()"), { ...options }), {
    parts: [model],
  });
}

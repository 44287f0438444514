import { checkingRequests } from "../core/ask.js";
import { checkMembers } from "../core/check-questions.js";
import type { DecisionModel } from "../core/model.js";
import { withFallback as fallingBack } from "../models/wrappers/fallback.js";
import { RETRY_OPTIONS, type RetryOptions, withRetry as retrying } from "../models/wrappers/retry.js";
import { modelFrom } from "../resolve/lazy-model.js";
import type { ModelSpec } from "../resolve/model-choice.js";

/**
 * Asks again after a failure that may pass; never after a spent quota. When the endpoint is busy, all callers of the
 * returned model wait together. An attempt whose outcome was uncertain may be billed too.
 * @example withRetry("typesafe/jev-latest", { deadlineMs: 30_000 })
 */
export function withRetry(model: ModelSpec, options: RetryOptions = {}): DecisionModel {
  checkMembers(options, RETRY_OPTIONS, "the last argument of withRetry()");
  return checkingRequests(retrying(modelFrom(model, "the first argument of withRetry()"), options));
}

/**
 * Asks `backup` when `model` could not answer. A wrong request, a wrong key and a refusal are not asked again.
 * @example withFallback("typesafe/jev-latest", "local")
 */
export const withFallback = (model: ModelSpec, backup: ModelSpec): DecisionModel =>
  checkingRequests(
    fallingBack(
      modelFrom(model, "the first argument of withFallback()"),
      modelFrom(backup, "the second argument of withFallback()"),
    ),
  );

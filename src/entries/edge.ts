// All that needs only `fetch`. As `sayso/edge`, it is built with the `.edge.ts` files of resolve/: see scripts/plugins.js.
export { type CascadeOptions, cascade } from "../api/cascade.js";
export { type DecideOptions, decide } from "../api/decide.js";
export { type HostedModelOptions, hostedModel } from "../api/hosted-model.js";
export { type AnswerDetails, choose, probabilityOf, rate, type ShortcutOptions } from "../api/shortcuts.js";
export { withBudget, withCache, withFallback, withRetry } from "../api/wrappers.js";
export type {
  Answer,
  ChoiceAnswer,
  PredicateAnswer,
  Rating,
  Refusal,
  ScoreAnswer,
  TagsAnswer,
} from "../core/answers.js";
export {
  DecisionModelError,
  type FailureKind,
  FileError,
  InvalidRequestError,
  RefusalError,
  SaysoError,
  SettingsError,
} from "../core/errors.js";
export type {
  CallOptions,
  CustomModel,
  DecisionModel,
  DecisionRequest,
  DecisionResult,
  ModelResult,
} from "../core/model.js";
export {
  type ChoiceQuestion,
  choice,
  type Input,
  type PredicateQuestion,
  predicate,
  type Question,
  type Questions,
  type ScoreQuestion,
  score,
  type TagsQuestion,
  tags,
} from "../core/questions.js";
export type { BudgetOptions } from "../models/wrappers/budget.js";
export type { CacheOptions } from "../models/wrappers/cache.js";
export type { RetryOptions } from "../models/wrappers/retry.js";
export type { ModelSpec } from "../resolve/resolve-model.js";

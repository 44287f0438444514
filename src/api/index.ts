export type { Answer, ChoiceAnswer, PredicateAnswer, Refusal, ScoreAnswer } from "../core/answers.js";
export {
  DecisionModelError,
  type FailureKind,
  FileError,
  InvalidRequestError,
  RefusalError,
  SaysoError,
  SettingsError,
} from "../core/errors.js";
export type { CallOptions, DecisionModel, DecisionRequest, DecisionResult, ModelResult } from "../core/model.js";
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
} from "../core/questions.js";
export type { RetryOptions } from "../models/retry.js";
export { type CascadeOptions, cascade } from "./cascade.js";
export { type DecideOptions, decide } from "./decide.js";
export { type HostedModelOptions, hostedModel } from "./hosted-model.js";
export { type Labelled, type LabelOptions, label } from "./label.js";
export type { ModelSpec } from "./resolve-model.js";
export { choose, probabilityOf, rate, type ShortcutOptions } from "./shortcuts.js";
export { withFallback, withRetry } from "./wrappers.js";

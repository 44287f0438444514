import {
  BaseDecisionModel,
  type ClassifierResponse,
  parseClassifierResponse,
  type Question,
  type State,
} from "@langchain/core/decisions";
import type { RunnableConfig } from "@langchain/core/runnables";
import { type DecideOptions, decide } from "../api/decide.js";
import { checkMembers } from "../core/check-questions.js";
import type { DecisionResult } from "../core/model.js";
import { mapValues } from "../core/records.js";
import type { ModelSpec } from "../resolve/model-choice.js";
import { readSystemOneRequest } from "../wire/systemone-server.js";

export type { GuardedCall, GuardOptions, GuardVerdict } from "./agents/guard.js";
export type { NudgeOptions } from "./agents/nudge.js";
export type { DecisionToolsOptions } from "./agents/tools.js";
export { guardMiddleware } from "./langchain/guard.js";
export { nudgeMiddleware } from "./langchain/nudge.js";
export { type RouterMiddlewareOptions, routerMiddleware } from "./langchain/router.js";
export { decisionTools } from "./langchain/tools.js";
export { EdgeConditionError, type RouteDecision } from "./router.js";

type Fields = Pick<DecideOptions, "model" | "truncate">;

declare module "@langchain/core/decisions" {
  interface ClassifierResponse<Q extends Record<string, Question> = Record<string, Question>>
    extends Partial<Pick<DecisionResult, "sources" | "warnings">> {}
}

const worded = (criterion: unknown): unknown =>
  typeof criterion === "number" || typeof criterion === "boolean" ? String(criterion) : criterion;

/** LangChain's questions are System One's, but a criterion may also be a bare number or boolean. */
function systemOneQuestion(question: Question): object {
  if (question.type === "box" || !question.criteria) return question;
  const { criteria } = question;
  return { ...question, criteria: Array.isArray(criteria) ? criteria.map(worded) : mapValues(criteria, worded) };
}

/** A model given bare must not be read as fields that name none, which would send the text to the default model. */
function fieldsIn(given: ModelSpec | Fields): Fields {
  if (typeof given === "string" || "decide" in given) return { model: given };
  checkMembers(given, ["model", "truncate"], "the argument of SaysoDecisionModel");
  return given;
}

/**
 * Any sayso model as a LangChain decision model; by default, the default model. A response has sayso's `sources` and
 * `warnings` too.
 * @example await new SaysoDecisionModel({ model: "local" }).invoke({ state: email, questions })
 */
export class SaysoDecisionModel extends BaseDecisionModel {
  lc_namespace = ["sayso", "langchain"];
  readonly #fields: Fields;

  constructor(given: ModelSpec | Fields = {}) {
    const { model, truncate } = fieldsIn(given);
    super({ model: typeof model === "object" ? model.id : (model ?? "default") });
    this.#fields = { model, truncate };
  }

  get _provider(): string {
    return "sayso";
  }

  async _classify(
    state: State,
    questions: Record<string, Question>,
    config?: Partial<RunnableConfig>,
  ): Promise<ClassifierResponse> {
    const incoming = readSystemOneRequest({ state, questions: mapValues(questions, systemOneQuestion) });
    const result = await decide({ ...incoming.request, ...this.#fields, signal: config?.signal });
    const { model, answers, usage } = incoming.reply(result);
    const usage_metadata = { ...usage, total_tokens: usage.input_tokens + usage.output_tokens };
    const response = parseClassifierResponse({ model, answers, usage_metadata, requestId: result.id });
    // LangChain's parser drops the members that it does not know.
    return Object.assign(response, { sources: result.sources, warnings: result.warnings });
  }
}

import {
  BaseDecisionModel,
  type ClassifierResponse,
  parseClassifierResponse,
  type Question,
  type State,
} from "@langchain/core/decisions";
import type { RunnableConfig } from "@langchain/core/runnables";
import { checkOptions } from "../api/check-options.js";
import { decide } from "../api/decide.js";
import { mapValues } from "../core/records.js";
import type { ModelSpec } from "../resolve/model-choice.js";
import { readSystemOneRequest } from "../wire/systemone-server.js";
import { plainState } from "./plain-state.js";

const worded = (criterion: unknown): unknown =>
  typeof criterion === "number" || typeof criterion === "boolean" ? String(criterion) : criterion;

/** LangChain's questions are System One's, but a criterion may also be a bare number or boolean. */
function systemOneQuestion(question: Question): object {
  if (question.type === "box" || !question.criteria) return question;
  const { criteria } = question;
  return { ...question, criteria: Array.isArray(criteria) ? criteria.map(worded) : mapValues(criteria, worded) };
}

/** A model given bare must not be read as fields that name none, which would send the text to the default model. */
function specIn(given: ModelSpec | { model?: ModelSpec }): ModelSpec | undefined {
  if (typeof given === "string" || "decide" in given) return given;
  checkOptions(given, ["model"], "the argument of SaysoDecisionModel");
  return given.model;
}

/**
 * Any sayso model as a LangChain decision model; by default, the default model.
 * @example await new SaysoDecisionModel({ model: "local" }).invoke({ state: email, questions })
 */
export class SaysoDecisionModel extends BaseDecisionModel {
  lc_namespace = ["sayso", "langchain"];
  readonly #spec: ModelSpec | undefined;

  constructor(given: ModelSpec | { model?: ModelSpec } = {}) {
    const model = specIn(given);
    super({ model: typeof model === "object" ? model.id : (model ?? "default") });
    this.#spec = model;
  }

  get _provider(): string {
    return "sayso";
  }

  async _classify(
    state: State,
    questions: Record<string, Question>,
    config?: Partial<RunnableConfig>,
  ): Promise<ClassifierResponse> {
    const incoming = readSystemOneRequest({
      state: plainState(state),
      questions: mapValues(questions, systemOneQuestion),
    });
    const result = await decide({ ...incoming.request, model: this.#spec, signal: config?.signal });
    const { model, answers, usage } = incoming.reply(result);
    const usage_metadata = { ...usage, total_tokens: usage.input_tokens + usage.output_tokens };
    return parseClassifierResponse({ model, answers, usage_metadata, requestId: result.id });
  }
}

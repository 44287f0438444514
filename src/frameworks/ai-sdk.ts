import type { Experimental_DecisionModel } from "ai";
import { type DecideOptions, decideWithRefusals } from "../api/decide.js";
import type { Answer, Refusal } from "../core/answers.js";
import { checkMembers } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import { mapValues } from "../core/records.js";
import type { ModelSpec } from "../resolve/model-choice.js";
import { answerIn, modelsOf } from "../wire/server.js";
import { readSystemOneRequest } from "../wire/systemone-server.js";

export type { GuardedCall, GuardOptions, GuardVerdict } from "./agents/guard.js";
export type { NudgeOptions } from "./agents/nudge.js";
export type { DecisionToolsOptions } from "./agents/tools.js";
export { toolGuard } from "./ai-sdk/guard.js";
export { withNudge } from "./ai-sdk/nudge.js";
export { type RouteStepOptions, routeStep } from "./ai-sdk/route-step.js";
export { decisionTools } from "./ai-sdk/tools.js";
export { type ChatModelOptions, chatModel } from "./ai-sdk-chat.js";
export { EdgeConditionError, type RouteDecision } from "./router.js";

type SdkModel = Extract<Experimental_DecisionModel, { doDecide: unknown }>;
type SdkCall = Parameters<SdkModel["doDecide"]>[0];
type SdkAnswer = Awaited<ReturnType<SdkModel["doDecide"]>>["answers"][string];

function stateFrom(parts: SdkCall["state"]): unknown {
  const values = parts.map((part) => {
    if (part.type !== "file") return part.type === "text" ? part.text : part.value;
    throw new InvalidRequestError("the state holds a file, and sayso answers about text and JSON only\nGive its text.");
  });
  const [only] = values;
  if (values.length === 1 && typeof only === "object") return only;
  return values.map((value) => (typeof value === "string" ? value : JSON.stringify(value))).join("\n");
}

function sdkAnswer(answer: Answer | Refusal): SdkAnswer {
  if (answer.type === "predicate") return { type: "boolean", probability: answer.probability };
  if (answer.type === "choice") return { type: "choice", choice: answer.choice, probabilities: answer.probabilities };
  if (answer.type === "refusal") return answer;
  if (answer.type === "tags") throw new InvalidRequestError("the AI SDK has no tags question\nAsk it with decide().");
  return { type: "score", score: answer.score, probabilities: Object.fromEntries(answer.probabilities.entries()) };
}

/**
 * Any sayso model as a model for the AI SDK's `experimental_decide`; by default, the default model.
 * Each answer's confidence is in `providerMetadata.sayso.confidence`.
 * @example experimental_decide({ model: decisionModel("local"), state: email, questions })
 */
export function decisionModel(model?: ModelSpec, options: Pick<DecideOptions, "truncate"> = {}): SdkModel {
  checkMembers(options, ["truncate"], "the last argument of decisionModel()");
  return {
    specificationVersion: "v4",
    provider: "sayso",
    modelId: typeof model === "object" ? model.id : (model ?? "default"),
    supportedQuestionTypes: ["boolean", "choice", "score"],
    async doDecide({ state, questions, abortSignal: signal }) {
      // The SDK's questions are System One's, with another word for one type.
      const { request } = readSystemOneRequest({
        state: stateFrom(state),
        questions: mapValues(questions, (asked) => (asked.type === "boolean" ? { ...asked, type: "noul" } : asked)),
      });
      const result = await decideWithRefusals({ ...request, ...options, model, signal });
      const answers = mapValues(questions, (asked, name) => answerIn(result, name, asked.type));
      const confidence = mapValues(answers, (answer) => (answer.type === "refusal" ? null : answer.confidence));
      const sources = mapValues(result.sources, ({ audit, ...source }) => ({ ...source, ...(audit && { audit }) }));
      return {
        answers: mapValues(answers, sdkAnswer),
        // Vendors round to two decimals, and without this the SDK wants exact sums.
        rounding: { probabilityDecimals: 2, scoreDecimals: 2 },
        usage: { inputTokens: result.usage.inputTokens, outputTokens: result.usage.outputTokens },
        warnings: result.warnings.map((message) => ({ type: "other", message })),
        providerMetadata: { sayso: { confidence, sources } },
        response: { id: result.id, modelId: modelsOf(result), body: result.raw },
      };
    },
  };
}

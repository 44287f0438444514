import type { Answer, Refusal } from "../core/answers.js";
import { ask } from "../core/ask.js";
import { DecisionModelError, type FailureKind, InvalidRequestError } from "../core/errors.js";
import type { DecisionModel, DecisionRequest, Usage } from "../core/model.js";
import { mapValues } from "../core/records.js";

export interface Answered {
  /** The result's, by which the journal knows it. */
  id?: string;
  answers: Record<string, Answer | Refusal>;
  /** The models that really answered. */
  models: string[];
  usage: Usage;
  warnings: string[];
}

export interface Failed {
  error: string;
  kind?: FailureKind;
}

/** What came of asking about one text. This is the JSON that the progress store and Redis hold. */
export type Reply = Answered | Failed;

const HOPELESS: readonly FailureKind[] = ["auth", "quota", "unavailable"];

/** Asks about one text. A failure of this text alone is its reply; one that would meet every text is thrown. */
export async function replyTo(model: DecisionModel, request: DecisionRequest, signal: AbortSignal): Promise<Reply> {
  try {
    const { id, answers, sources, usage, warnings } = await ask(model, request, { signal, origin: "batch" });
    return { id, answers, models: [...new Set(Object.values(sources).map((source) => source.model))], usage, warnings };
  } catch (error) {
    if (error instanceof InvalidRequestError) return { error: error.message, kind: "invalid_request" };
    // A 404 is an unknown model or a wrong address.
    if (!(error instanceof DecisionModelError) || HOPELESS.includes(error.kind) || error.status === 404) throw error;
    if (error.kind !== "refused") return { error: error.message, kind: error.kind };
    const answers = mapValues(request.questions, (): Refusal => ({ type: "refusal" }));
    return { answers, models: [], usage: { inputTokens: 0, outputTokens: 0 }, warnings: [] };
  }
}

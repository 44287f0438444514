import { ask, type CheckedRequest } from "../core/ask.js";
import { DecisionModelError, type FailureKind, InvalidRequestError } from "../core/errors.js";
import type { CallOptions, DecisionModel, ModelResult } from "../core/model.js";
import { mapValues } from "../core/records.js";
import type { Failed } from "./pool.js";

export interface Answered extends Omit<ModelResult, "id" | "raw"> {
  /** Left out, as are the sources, where the model refused the whole request. */
  id?: string;
}

/** What came of asking about one row. This is the JSON that a batch's progress and Redis hold. */
export type Reply = Answered | Failed;

const LASTING: readonly FailureKind[] = ["auth", "quota", "unavailable"];

/** An error as the failure of one row. One that every row would meet is thrown again. */
export function failureOf(error: unknown): Failed {
  if (error instanceof InvalidRequestError) return { error: error.message, kind: "invalid_request" };
  // A 404 is an unknown model or a wrong address.
  if (!(error instanceof DecisionModelError) || LASTING.includes(error.kind) || error.status === 404) throw error;
  return { error: error.message, kind: error.kind };
}

/** Asks about one row. It throws only what should stop the run. */
export async function replyTo(model: DecisionModel, request: CheckedRequest, options: CallOptions): Promise<Reply> {
  try {
    const { id, answers, sources, usage, warnings } = await ask(model, request, options);
    return { id, answers, sources, usage, warnings };
  } catch (error) {
    const failure = failureOf(error);
    if (failure.kind !== "refused") return failure;
    const answers = mapValues(request.questions, () => ({ type: "refusal" }) as const);
    return { answers, sources: {}, usage: { inputTokens: 0, outputTokens: 0 }, warnings: [] };
  }
}

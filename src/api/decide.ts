import { untilAborted } from "../core/abort.js";
import { ask, checkRequest, withoutRefusals } from "../core/ask.js";
import { CALL_MEMBERS, checkCall, type GivenCallOptions } from "../core/check-call.js";
import { checkMembers } from "../core/check-questions.js";
import type { ModelResult, ResultOf } from "../core/model.js";
import type { Input, JsonQuestions, Questions, WellFormed } from "../core/questions.js";
import type { ModelSpec } from "../resolve/resolve-model.js";

export interface DecideOptions<Q extends JsonQuestions = Questions> extends GivenCallOptions {
  /** A text, or a JSON object or array. Attachments in it are left out, and an error is its message. */
  input: Input;
  questions: Q;
  /** By default `SAYSO_MODEL`, else the settings file, else `local`. */
  model?: ModelSpec | undefined;
  /** After a learned file, the `next` of a cascade; otherwise the model to ask when the first one fails. */
  fallback?: ModelSpec | undefined;
  /** Sends a hosted model's requests, in place of the built-in `fetch` and any proxy. */
  fetch?: typeof fetch | undefined;
}

const MEMBERS = ["input", "questions", "model", "fallback", "fetch", ...CALL_MEMBERS];

/** As `decide()`, but a refused question stays among the answers. */
export async function decideWithRefusals(options: DecideOptions<JsonQuestions>): Promise<ModelResult> {
  checkMembers(options, MEMBERS, "the argument of decide()");
  const { input, questions, model: spec, fallback, fetch, origin = "code", ...rest } = options;
  // Before the model is found, so that a wrong call never starts a download.
  const request = checkRequest({ input, questions });
  const call = checkCall({ ...rest, origin });
  call.signal?.throwIfAborted();
  const { resolveModel } = await import("../resolve/resolve-model.js");
  const model = await untilAborted(resolveModel({ model: spec, fallback, fetch }), call.signal);
  return ask(model, request, call);
}

/**
 * Answers typed questions about one input, with probabilities.
 * @example
 * const { answers } = await decide({ input: email, questions: { urgent: predicate("Is it urgent?") } });
 * answers.urgent.probability;
 */
export async function decide<const Q extends JsonQuestions>(
  options: DecideOptions<Q> & { questions: NoInfer<WellFormed<Q>> },
): Promise<ResultOf<Q>> {
  // `ask` has checked each answer against its question.
  return withoutRefusals(await decideWithRefusals(options)) as ResultOf<Q>;
}

import { untilAborted } from "../core/abort.js";
import { ask, checkRequest, withoutRefusals } from "../core/ask.js";
import { checkMembers, checkSwitch } from "../core/check-questions.js";
import type { ModelResult, ResultOf } from "../core/model.js";
import type { Input, Questions } from "../core/questions.js";
import type { ResolveOptions } from "../resolve/resolve-model.js";

export interface DecideOptions<Q extends Questions = Questions>
  extends Pick<ResolveOptions, "model" | "fallback" | "fetch"> {
  /** A text, or a JSON object or array. Attachments in it are left out, and an error is its message. */
  input: Input;
  questions: Q;
  /** Aborting rejects the call at once, with the signal's reason. */
  signal?: AbortSignal;
  /** Where the call comes from, for the journal. */
  origin?: string;
  /** An embedded or learned model answers from the start of an input of over 32,000 tokens, and does not refuse it. */
  truncate?: boolean;
}

const MEMBERS = ["input", "questions", "model", "fallback", "fetch", "signal", "origin", "truncate"];

/** As `decide()`, but a refused question stays among the answers. */
export async function decideWithRefusals(options: DecideOptions): Promise<ModelResult> {
  checkMembers(options, MEMBERS, "the argument of decide()");
  const { input, questions, signal, origin = "code", truncate, ...which } = options;
  checkSwitch(truncate, "truncate");
  // Before the model is found, so that a wrong call never starts a download.
  const request = checkRequest({ input, questions });
  signal?.throwIfAborted();
  const { resolveModel } = await import("../resolve/resolve-model.js");
  const model = await untilAborted(resolveModel(which), signal);
  return ask(model, request, { signal, origin, truncate });
}

/**
 * Answers typed questions about one input, with probabilities.
 * @example
 * const { answers } = await decide({ input: email, questions: { urgent: predicate("Is it urgent?") } });
 * answers.urgent.probability;
 */
export async function decide<const Q extends Questions>(options: DecideOptions<Q>): Promise<ResultOf<Q>> {
  // `ask` has checked each answer against its question.
  return withoutRefusals(await decideWithRefusals(options)) as ResultOf<Q>;
}

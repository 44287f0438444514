import { untilAborted } from "./abort.js";
import { type Answer, answerFrom } from "./answers.js";
import { checkAnswer } from "./check-answer.js";
import { checkCall } from "./check-call.js";
import { plainInput } from "./check-input.js";
import { checkQuestions } from "./check-questions.js";
import { RefusalError } from "./errors.js";
import type { CallOptions, DecisionModel, DecisionRequest, DecisionResult, ModelResult } from "./model.js";
import { isForegone } from "./questions.js";
import { mapValues, own } from "./records.js";
import { modelResult, sourceOf } from "./results.js";

/** A request as `checkRequest` leaves it. `ask` puts its `warnings` in the result. */
export interface CheckedRequest extends DecisionRequest {
  warnings?: string[];
}

/**
 * Throws `InvalidRequestError` for a request that no model should be asked, and otherwise gives the one to ask, whose
 * input is plain text or JSON.
 *
 * A request is checked once, where it enters:
 * - An entry (decide, a command, a route, a tool call, an adapter) calls `ask(model, checkRequest(request))`. One that
 *   reads a file may check its questions once with `checkQuestions`, and each row with `plainInput`.
 * - A function that hands a model to a program returns `checkingRequests(model)`.
 * - Nothing else checks: not `ask`, a model or a wrapper.
 */
export function checkRequest({ input, questions }: { input: unknown; questions: unknown }): CheckedRequest {
  checkQuestions(questions);
  return { ...plainInput(input), questions };
}

/** The requests that have been handed to a model since an entry checked them. */
const checked = new WeakSet<DecisionRequest>();

function vouchedFor(request: DecisionRequest): DecisionRequest {
  checked.add(request);
  return request;
}

/** Makes a new model of sayso's an entry, for a program that calls its `decide`. What comes through `ask` is not checked again. */
export function checkingRequests<Model extends DecisionModel>(model: Model): Model {
  const decide = model.decide.bind(model);
  model.decide = async (request, options) => {
    if (checked.has(request)) return decide(request, options);
    const { warnings = [], ...plain } = checkRequest({ ...request });
    const result = await decide(vouchedFor(plain), options && checkCall(options));
    return { ...result, warnings: [...warnings, ...(result.warnings ?? [])] };
  };
  return Object.assign(model, { takesTags: true });
}

/**
 * The way every use calls a model, with a checked request. It checks the answers, settles a choice of one option without
 * the model, and rejects at once on an abort, whether or not the model listens. Refusals stay in the result.
 */
export async function ask(
  model: DecisionModel,
  { input, questions, warnings = [] }: CheckedRequest,
  options: CallOptions = {},
): Promise<ModelResult> {
  options.signal?.throwIfAborted();
  const open = Object.entries(questions).filter(([, question]) => !isForegone(question));
  const reply: Partial<ModelResult> | undefined =
    open.length === 0
      ? {}
      : await untilAborted(
          Promise.resolve(model.decide(vouchedFor({ input, questions: Object.fromEntries(open) }), options)),
          options.signal,
        );
  return modelResult(model.id, {
    ...reply,
    warnings: [...warnings, ...(reply?.warnings ?? [])],
    answers: mapValues(questions, (question, name) =>
      isForegone(question)
        ? answerFrom(question, [1])
        : checkAnswer(model.id, name, question, own(reply?.answers ?? {}, name)),
    ),
    sources: mapValues(questions, (_, name) => own(reply?.sources ?? {}, name) ?? sourceOf(model)),
  });
}

/** The result, if every question was answered. Otherwise throws a `RefusalError` that holds the other answers. */
export function withoutRefusals(result: ModelResult): DecisionResult {
  const answered: [string, Answer][] = [];
  const refused: string[] = [];
  for (const [name, answer] of Object.entries(result.answers)) {
    if (answer.type === "refusal") refused.push(name);
    else answered.push([name, answer]);
  }
  const rest = { ...result, answers: Object.fromEntries(answered) };
  if (refused.length > 0) throw new RefusalError(refused, rest);
  return rest;
}

import { untilAborted } from "./abort.js";
import { type Answer, answerFrom } from "./answers.js";
import { checkAnswer } from "./check-answer.js";
import { checkInput } from "./check-input.js";
import { checkQuestions } from "./check-questions.js";
import { RefusalError } from "./errors.js";
import type { CallOptions, DecisionModel, DecisionRequest, DecisionResult, ModelResult } from "./model.js";
import type { Question } from "./questions.js";
import { mapValues, own } from "./records.js";
import { modelResult } from "./results.js";

/** Throws `InvalidRequestError` for a request that no model should be asked. */
export function checkRequest({ input, questions }: DecisionRequest): void {
  checkQuestions(questions);
  checkInput(input);
}

const isForegone = (question: Question): boolean =>
  question.type === "choice" && Object.keys(question.options).length === 1;

/**
 * The way every use calls a model. It checks the request and the answers, settles a choice of one option without
 * the model, and rejects at once on an abort, whether or not the model listens. Refusals stay in the result.
 */
export async function ask(
  model: DecisionModel,
  request: DecisionRequest,
  options: CallOptions = {},
): Promise<ModelResult> {
  checkRequest(request);
  options.signal?.throwIfAborted();
  const { input, questions } = request;
  const open = Object.entries(questions).filter(([, question]) => !isForegone(question));
  const reply: Partial<ModelResult> | undefined =
    open.length === 0
      ? {}
      : await untilAborted(
          Promise.resolve(model.decide({ input, questions: Object.fromEntries(open) }, options)),
          options.signal,
        );
  return modelResult(model.id, {
    ...reply,
    answers: mapValues(questions, (question, name) =>
      isForegone(question)
        ? answerFrom(question, [1])
        : checkAnswer(model.id, name, question, own(reply?.answers ?? {}, name)),
    ),
    sources: mapValues(questions, (_, name) => own(reply?.sources ?? {}, name) ?? { model: model.id }),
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

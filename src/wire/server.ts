import type { Answer, Refusal } from "../core/answers.js";
import { InvalidRequestError, SaysoError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import type { DecisionRequest, ModelResult, Source } from "../core/model.js";
import type { ChoiceQuestion, Examples, Question } from "../core/questions.js";
import { isRecord, own } from "../core/records.js";
import { quote } from "../core/suggest.js";

/** A caller's request in sayso's vocabulary, and the way back to the caller's. */
export interface IncomingRequest<Reply = object> {
  /** The model that the caller named. */
  model?: string;
  /** Still to be checked against sayso's limits, by `checkRequest`. */
  request: DecisionRequest;
  /** The caller named no question. */
  unnamed: boolean;
  /** The body that answers the caller. By default it names the models that really answered. */
  reply(result: ModelResult, model?: string): Reply;
  /** The result's sources, listed or named as the reply's answers are. */
  sources(result: ModelResult): ModelResult["sources"] | (Source | undefined)[];
}

/** A request that breaks its wire's schema. */
export class SchemaError extends InvalidRequestError {
  constructor(
    /** The path of the member, such as `questions[0].choices`. */
    readonly param: string,
    problem: string,
  ) {
    super(`${param} ${problem}`);
  }
}

export const NO_IMAGES = "is for images, and sayso answers about text and JSON only";

export function bodyOf(body: unknown): Record<string, unknown> {
  if (!isRecord(body)) throw new SchemaError("body", "must be a JSON object");
  return body;
}

export function modelIn({ model }: Record<string, unknown>): string | undefined {
  if (model === undefined || model === null || typeof model === "string") return model ?? undefined;
  throw new SchemaError("model", "must be a string");
}

export function checkQuestionCount(count: number): void {
  if (count === 0) throw new SchemaError("questions", "must hold at least one question");
  if (count > LIMITS.questions) throw new SchemaError("questions", `may hold at most ${LIMITS.questions} questions`);
}

const isShallow = (value: unknown, depth = 0): boolean =>
  typeof value !== "object" ||
  value === null ||
  (depth < LIMITS.inputDepth && Object.values(value).every((member) => isShallow(member, depth + 1)));

/** Wording that may be text or JSON, as text. Undefined if there is none. */
export function wordingOf(content: unknown, param: string): string | undefined {
  if (content === undefined || content === null) return undefined;
  if (typeof content === "string") return content.trim() === "" ? undefined : content;
  if (typeof content !== "object") throw new SchemaError(param, "must be a string, an object or an array");
  if (!isShallow(content)) throw new SchemaError(param, `may be nested at most ${LIMITS.inputDepth} levels deep`);
  return JSON.stringify(content);
}

export const DEFAULT_INSTRUCTIONS: Record<Question["type"], string> = {
  predicate: "Is this true of the input?",
  choice: "Which option fits the input best?",
  score: "Which level fits the input best?",
  tags: "Which tags fit the input?",
};

/** A choice's `examples`, which are sayso's own addition to both wires. */
export const examplesIn = ({ examples }: Record<string, unknown>): Pick<ChoiceQuestion, "examples"> =>
  // `checkRequest` is still to come.
  examples === undefined || examples === null ? {} : { examples: examples as Examples };

/** A scale of one level has one possible answer, so it becomes a choice of one option, which needs no model. */
export function scoreQuestion(instructions: string, levels: string[]): Question {
  return levels.length === 1
    ? { type: "choice", instructions, options: { 0: null } }
    : { type: "score", instructions, levels };
}

/** The answer to a question, as the type that the caller asked for. */
export function answerIn({ answers }: ModelResult, name: string, askedType: unknown): Answer | Refusal {
  const answer = own(answers, name);
  if (!answer) throw new SaysoError(`the result has no answer to question ${quote(name)}`);
  const oneLevel = askedType === "score" && answer.type === "choice";
  return oneLevel ? { type: "score", score: 0, probabilities: [1], confidence: 1 } : answer;
}

export const modelsOf = ({ sources }: ModelResult): string =>
  [...new Set(Object.values(sources).map((source) => source.model))].join("+");

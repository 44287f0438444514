import { withoutRefusals } from "../core/ask.js";
import type { ModelResult } from "../core/model.js";
import type { Question } from "../core/questions.js";
import { isRecord, mapValues } from "../core/records.js";
import {
  answerIn,
  bodyOf,
  checkQuestionCount,
  DEFAULT_INSTRUCTIONS,
  examplesIn,
  type IncomingRequest,
  modelIn,
  modelsOf,
  NO_IMAGES,
  SchemaError,
  scoreQuestion,
  wordingOf,
} from "./server.js";

export interface SystemOneReply {
  model: string;
  answers: Record<string, object>;
  usage: { input_tokens: number; output_tokens: number };
}

function readNoul(instructions: string | undefined, criteria: unknown, param: string): Question {
  const sides = criteria ?? {};
  if (!isRecord(sides)) throw new SchemaError(`${param}.criteria`, 'must be an object with "true" and "false"');
  const yes = wordingOf(sides.true, `${param}.criteria.true`);
  const no = wordingOf(sides.false, `${param}.criteria.false`);
  if ((instructions ?? yes ?? no) === undefined) throw new SchemaError(param, "needs instructions or criteria");
  return {
    type: "predicate",
    instructions: instructions ?? DEFAULT_INSTRUCTIONS.predicate,
    ...((yes ?? no) && { options: { ...(yes && { true: yes }), ...(no && { false: no }) } }),
  };
}

/** A question in the System One spelling, as sayso's. `param` is how an error names it. */
export function readQuestion(asked: Record<string, unknown>, param: string): Question {
  const { type, criteria } = asked;
  const instructions = wordingOf(asked.instructions, `${param}.instructions`);
  const place = `${param}.criteria`;
  if (type === "noul") return readNoul(instructions, criteria, param);
  // Tags are sayso's own addition, spelt as a choice is.
  if (type === "choice" || type === "tags") {
    if (!isRecord(criteria)) throw new SchemaError(place, "must be an object of labels and their descriptions");
    const options = mapValues(criteria, (description) => wordingOf(description, place) ?? null);
    return { type, instructions: instructions ?? DEFAULT_INSTRUCTIONS[type], options, ...examplesIn(asked) };
  }
  if (type === "score") {
    if (!Array.isArray(criteria)) throw new SchemaError(place, "must be an array of levels, lowest first");
    const levels = criteria.map((level, index) => wordingOf(level, place) ?? `level ${index}`);
    return scoreQuestion(instructions ?? DEFAULT_INSTRUCTIONS.score, levels);
  }
  throw new SchemaError(`${param}.type`, type === "box" ? NO_IMAGES : 'must be "noul", "choice", "score" or "tags"');
}

/** A list as an object with the keys "0", "1" and so on. */
const byIndex = (list: unknown): object => Object.assign({}, list);

function writeAnswer(result: ModelResult, name: string, asked: Record<string, unknown>): object {
  const answer = answerIn(result, name, asked.type);
  if (answer.type === "predicate") return { type: "noul", noul: answer.probability };
  if (answer.type !== "score") return answer;
  const { type, score, confidence, probabilities } = answer;
  return { type, score, confidence, legend: byIndex(asked.criteria), probabilities: byIndex(probabilities) };
}

/**
 * Reads a System One request, or throws `InvalidRequestError`. The wire cannot refuse one question, so its `reply`
 * throws a `RefusalError` for a result that holds a refusal.
 */
export function readSystemOneRequest(json: unknown): IncomingRequest<SystemOneReply> {
  const body = bodyOf(json);
  const { state, questions, assets } = body;
  if (isRecord(assets) && Object.keys(assets).length > 0) throw new SchemaError("assets", NO_IMAGES);
  if (typeof state !== "string" && (typeof state !== "object" || state === null)) {
    throw new SchemaError("state", "must be a string, an object or an array");
  }
  if (!isRecord(questions)) throw new SchemaError("questions", "must be an object of questions by name");
  checkQuestionCount(Object.keys(questions).length);
  const asked = mapValues(questions, (question, name) => {
    if (!isRecord(question)) throw new SchemaError(`questions.${name}`, "must be an object");
    return question;
  });
  return {
    model: modelIn(body),
    request: {
      input: state,
      questions: mapValues(asked, (question, name) => readQuestion(question, `questions.${name}`)),
    },
    unnamed: false,
    sources: (result) => result.sources,
    reply(result, answeredBy = modelsOf(result)) {
      const { usage } = withoutRefusals(result);
      return {
        model: answeredBy,
        answers: mapValues(asked, (question, name) => writeAnswer(result, name, question)),
        usage: { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens },
      };
    },
  };
}

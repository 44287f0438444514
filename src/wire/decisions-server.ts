import { type Answer, probabilityOfOutcome, type Refusal } from "../core/answers.js";
import type { Question } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { readInput, readInstructions } from "./decisions-input.js";
import {
  answerIn,
  bodyOf,
  checkQuestionCount,
  DEFAULT_INSTRUCTIONS,
  examplesIn,
  type IncomingRequest,
  modelIn,
  modelsOf,
  SchemaError,
  scoreQuestion,
  wordingOf,
} from "./server.js";

export interface DecisionsReply {
  model: string;
  answers: object[];
  usage: object;
}

/** One question, with what the reply has to repeat of it. */
interface Asked {
  type: unknown;
  name: string | null;
  question: Question;
  /** A choice's values by the option names that stand for them, in the caller's order. */
  values?: Map<string, string | boolean>;
  labels?: string[];
}

function entriesOf(list: unknown, param: string): Record<string, unknown>[] {
  if (!Array.isArray(list) || !list.every(isRecord)) throw new SchemaError(param, "must be an array of objects");
  return list;
}

function readChoices(
  type: "choice" | "tags",
  asked: Record<string, unknown>,
  instructions: string,
  param: string,
): Pick<Asked, "question" | "values"> {
  const choices = entriesOf(asked.choices, param);
  const given = new Set(choices.map((entry) => entry.value));
  const values = new Map<string, string | boolean>();
  const options = choices.map(({ value, description }, index) => {
    const place = `${param}[${index}]`;
    if (typeof value !== "string" && typeof value !== "boolean") {
      throw new SchemaError(`${place}.value`, "must be a string or a boolean");
    }
    let name = String(value);
    // `true` and `"true"` are different options.
    while (typeof value === "boolean" && given.has(name)) name += " (boolean)";
    if (values.has(name)) throw new SchemaError(`${place}.value`, "appears twice");
    values.set(name, value);
    return [name, wordingOf(description, `${place}.description`) ?? null];
  });
  return {
    question: { type, instructions, options: Object.fromEntries(options), ...examplesIn(asked) },
    values,
  };
}

function readLevels(list: unknown, instructions: string, param: string): Pick<Asked, "question" | "labels"> {
  const labels: string[] = [];
  const levels = entriesOf(list, param).map(({ label, description }, index) => {
    if (typeof label !== "string") throw new SchemaError(`${param}[${index}].label`, "must be a string");
    labels.push(label);
    const text = wordingOf(description, `${param}[${index}].description`);
    if (text === undefined) return label.trim() === "" ? `level ${index}` : label;
    // The AI SDK sends each level's index as its label.
    return label === String(index) ? text : `${label}: ${text}`;
  });
  return { question: scoreQuestion(instructions, levels), labels };
}

function readQuestion(entry: Record<string, unknown>, index: number): Asked {
  const param = `questions[${index}]`;
  const { type, name = null } = entry;
  if (name !== null && typeof name !== "string") throw new SchemaError(`${param}.name`, "must be a string");
  if (type !== "predicate" && type !== "choice" && type !== "score" && type !== "tags") {
    throw new SchemaError(`${param}.type`, 'must be "predicate", "choice", "score" or "tags"');
  }
  const given = readInstructions(entry.instructions, `${param}.instructions`);
  const instructions = given ?? DEFAULT_INSTRUCTIONS[type];
  // Tags are sayso's own addition, spelt as a choice is.
  if (type === "choice" || type === "tags")
    return { type, name, ...readChoices(type, entry, instructions, `${param}.choices`) };
  if (type === "score") return { type, name, ...readLevels(entry.levels, instructions, `${param}.levels`) };
  if (given === undefined) throw new SchemaError(`${param}.instructions`, "is missing");
  return { type, name, question: { type, instructions } };
}

/** A question keeps its name where it has one of its own, and is otherwise known by its position. */
function byKey(questions: readonly Asked[]): [string, Asked][] {
  const names = new Set(questions.map((asked) => asked.name));
  const keyed = new Map<string, Asked>();
  for (const [index, asked] of questions.entries()) {
    let key = asked.name;
    if (key === null || keyed.has(key)) {
      key = `q${index + 1}`;
      while (names.has(key)) key += "_";
    }
    keyed.set(key, asked);
  }
  return [...keyed];
}

function writeAnswer({ name, values, labels }: Asked, answer: Answer | Refusal): object {
  const { type } = answer;
  if (type === "refusal") return { type, name };
  if (type === "predicate") return { type, name, probability: answer.probability };
  const { confidence } = answer;
  if (type === "tags") return { type, name, tags: answer.tags, probabilities: answer.probabilities, confidence };
  if (type === "score") {
    const probabilities = answer.probabilities.map((probability, value) => ({
      value,
      label: labels?.[value],
      probability,
    }));
    return { type, name, score: answer.score, probabilities, confidence };
  }
  const probabilities = [...(values ?? [])].map(([option, value]) => ({
    value,
    probability: probabilityOfOutcome(answer, option),
  }));
  return { type, name, choice: values?.get(answer.choice), probabilities, confidence };
}

/** Reads an OpenAI Decisions request, or throws `InvalidRequestError`. */
export function readDecisionsRequest(json: unknown): IncomingRequest<DecisionsReply> {
  const body = bodyOf(json);
  const input = readInput(body.input);
  const entries = entriesOf(body.questions, "questions");
  checkQuestionCount(entries.length);
  const keyed = byKey(entries.map(readQuestion));
  return {
    model: modelIn(body),
    request: { input, questions: Object.fromEntries(keyed.map(([key, asked]) => [key, asked.question])) },
    unnamed: keyed.every(([, asked]) => asked.name === null),
    sources: (result) => keyed.map(([key]) => result.sources[key]),
    reply(result, answeredBy = modelsOf(result)) {
      const { inputTokens, outputTokens } = result.usage;
      return {
        model: answeredBy,
        answers: keyed.map(([key, asked]) => writeAnswer(asked, answerIn(result, key, asked.type))),
        usage: {
          input_tokens: inputTokens,
          input_tokens_details: { cached_tokens: 0, cache_write_tokens: 0 },
          output_tokens: outputTokens,
          output_tokens_details: { reasoning_tokens: 0 },
          total_tokens: inputTokens + outputTokens,
        },
      };
    },
  };
}

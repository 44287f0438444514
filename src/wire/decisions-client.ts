import type { Answer, Refusal } from "../core/answers.js";
import type { Input, SingleQuestion } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { quote } from "../core/suggest.js";
import { isOverBytes } from "../core/utf8.js";
import {
  BadReply,
  checkCount,
  checkType,
  readChoice,
  readPredicate,
  readScore,
  type Shares,
  shown,
  type WireClient,
  wireReply,
} from "./client.js";

const JSON_PART = { depth: 32, values: 10_000, bytes: 256 * 1024 };

/** How many values `data` holds; infinite when it is nested too deeply for a JSON part. */
function countValues(data: unknown, depth: number): number {
  if (typeof data !== "object" || data === null) return 1;
  if (depth >= JSON_PART.depth) return Number.POSITIVE_INFINITY;
  return Object.values(data).reduce((count: number, member) => count + countValues(member, depth + 1), 1);
}

/** The wire takes no bare object. JSON goes as a JSON part where that allows it, and otherwise as text. */
function writeInput(input: Input, textOnly = false): unknown {
  if (typeof input === "string") return input;
  const text = JSON.stringify(input);
  if (textOnly || isOverBytes(text, JSON_PART.bytes)) return text;
  const data: unknown = JSON.parse(text);
  const fits = (Array.isArray(data) ? data : [data]).every(isRecord) && countValues(data, 1) <= JSON_PART.values;
  return fits ? [{ role: "user", content: [{ type: "input_json", data }] }] : text;
}

function writeQuestion(name: string | undefined, question: SingleQuestion): object {
  const { type, instructions } = question;
  if (type === "score") return { type, name, instructions, levels: question.levels.map((label) => ({ label })) };
  if (type === "choice") {
    const choices = Object.entries(question.options).map(([value, text]) => ({
      value,
      description: text ?? undefined,
    }));
    return { type, name, instructions, choices };
  }
  const sides = (["true", "false"] as const).flatMap((side) => {
    const text = question.options?.[side];
    return text === undefined ? [] : `Criteria for ${side}:\n${text}`;
  });
  return { type, name, instructions: [instructions, ...sides].join("\n\n") };
}

const sharesOf = (list: unknown): Shares =>
  Array.isArray(list) ? list.map((entry) => (isRecord(entry) ? [entry.value, entry.probability] : [entry, null])) : [];

function readAnswer(name: string, question: SingleQuestion, answer: unknown, unnamed = false): Answer | Refusal {
  if (!isRecord(answer)) throw new BadReply(`no answer to question ${quote(name)}`);
  if ((answer.name ?? null) !== (unnamed ? null : name)) {
    const asked = unnamed ? "a question that has no name" : `question ${quote(name)}`;
    throw new BadReply(`an answer named ${shown(answer.name)} to ${asked}`);
  }
  if (answer.type === "refusal") return { type: "refusal" };
  checkType(name, answer.type, question.type);
  if (question.type === "predicate") return readPredicate(name, answer.probability);
  if (question.type === "choice") return readChoice(name, question, answer.choice, sharesOf(answer.probabilities));
  return readScore(name, question, answer.score, sharesOf(answer.probabilities));
}

/** OpenAI's Decisions format, as its caller speaks it. */
export const decisionsClient: WireClient = {
  writeRequest(model, { input, questions }, { unnamed, textOnly } = {}) {
    return {
      model,
      input: writeInput(input, textOnly),
      questions: Object.entries(questions).map(([name, question]) =>
        writeQuestion(unnamed ? undefined : name, question),
      ),
    };
  },

  readReply(body, questions, options) {
    if (!isRecord(body) || !Array.isArray(body.answers)) throw new BadReply('no "answers" array');
    const given = body.answers;
    const asked = Object.entries(questions);
    checkCount(given.length, asked.length);
    const answers = asked.map(([name, question], index) => [
      name,
      readAnswer(name, question, given[index], options?.unnamed),
    ]);
    return wireReply(body, Object.fromEntries(answers));
  },
};

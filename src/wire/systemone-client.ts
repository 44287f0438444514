import type { Answer, Refusal } from "../core/answers.js";
import type { SingleQuestion } from "../core/questions.js";
import { isRecord, mapValues, own } from "../core/records.js";
import { quote } from "../core/suggest.js";
import {
  BadReply,
  checkCount,
  checkType,
  readChoice,
  readPredicate,
  readScore,
  type WireClient,
  wireReply,
} from "./client.js";

export function writeQuestion(question: SingleQuestion, bothSides = false): object {
  const { type, instructions } = question;
  if (type === "choice") return { type, instructions, criteria: question.options };
  if (type === "score") return { type, instructions, criteria: question.levels };
  const { true: yes, false: no } = question.options ?? {};
  if (yes === undefined && no === undefined) return { type: "noul", instructions };
  const rest = bothSides ? "Anything else" : undefined;
  return { type: "noul", instructions, criteria: { true: yes ?? rest, false: no ?? rest } };
}

function readAnswer(name: string, question: SingleQuestion, answer: unknown): Answer | Refusal {
  if (!isRecord(answer)) throw new BadReply(`no answer to question ${quote(name)}`);
  if (answer.type === "refusal") return { type: "refusal" };
  checkType(name, answer.type, question.type === "predicate" ? "noul" : question.type);
  if (question.type === "predicate") return readPredicate(name, answer.noul);
  const shares = isRecord(answer.probabilities) ? Object.entries(answer.probabilities) : [];
  if (question.type === "choice") return readChoice(name, question, answer.choice, shares);
  const levels = shares.map(([level, share]) => [/^\d+$/.test(level) ? Number(level) : level, share] as const);
  return readScore(name, question, answer.score, levels);
}

/** TypeSafe's System One format, as its caller speaks it. */
export const systemOneClient: WireClient = {
  writeRequest(model, { input, questions }, options) {
    return {
      model,
      state: input,
      questions: mapValues(questions, (question) => writeQuestion(question, options?.bothSides)),
    };
  },

  readReply(body, questions) {
    let reply = body;
    // Cloudflare wraps the reply in `result`, once or twice.
    while (isRecord(reply) && reply.answers === undefined) reply = reply.result;
    if (!isRecord(reply) || !isRecord(reply.answers)) throw new BadReply('no "answers" object');
    const { answers } = reply;
    checkCount(Object.keys(answers).length, Object.keys(questions).length);
    return wireReply(
      reply,
      mapValues(questions, (question, name) => readAnswer(name, question, own(answers, name))),
    );
  },
};

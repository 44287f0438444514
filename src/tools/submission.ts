import type { CheckedRequest } from "../core/ask.js";
import { plainInput } from "../core/check-input.js";
import { checkQuestion, checkQuestions } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import type { ModelResult } from "../core/model.js";
import { isRecord } from "../core/records.js";
import { readDecisionsRequest } from "../wire/decisions-server.js";
import { membersOf } from "./arguments.js";
import { SUBMISSION_LIMITS, SUBMIT } from "./definitions.js";
import { readQuestion, type WrittenQuestion } from "./question.js";

/** In the Decisions shape, with any further members that an endpoint sent. */
export interface Reply {
  answers: unknown[];
}

/** The checked arguments of `decisions_submit`. */
export interface Submission {
  request: CheckedRequest;
  /** As the agent wrote them. */
  questions: unknown[];
  background: boolean;
  reply(result: ModelResult): Reply;
}

const MEMBERS = Object.keys(SUBMIT.inputSchema.properties);

function checkCount(questions: unknown): asserts questions is unknown[] {
  const most = SUBMISSION_LIMITS.questions;
  if (!Array.isArray(questions) || questions.length === 0) {
    throw new InvalidRequestError(
      `questions is not an array of 1 to ${most} questions\nGive [{"type": "predicate", "instructions": "Is it urgent?"}].`,
    );
  }
  if (questions.length > most) {
    throw new InvalidRequestError(
      `there are ${questions.length} questions, over the limit of ${most}\nAsk in several calls.`,
    );
  }
}

function bytesOf(value: unknown): number {
  try {
    return Buffer.byteLength(typeof value === "string" ? value : JSON.stringify(value));
  } catch {
    // The arguments came as JSON, so only their depth can keep them from being written.
    throw new InvalidRequestError("the arguments are nested too deeply\nGive only the part to judge.");
  }
}

function checkSize(bytes: number): void {
  if (bytes <= SUBMISSION_LIMITS.bytes) return;
  throw new InvalidRequestError(
    `input and questions together are over the limit of ${SUBMISSION_LIMITS.bytes / 1024} KiB\nGive the part that matters, or ask about it in pieces.`,
  );
}

/** A Decisions endpoint's own JSON, if one reply of it holds all the answers. */
function endpointReply({ raw, sources }: ModelResult): Reply | undefined {
  const [body] = raw;
  if (raw.length !== 1 || !isRecord(body) || !Array.isArray(body.answers)) return undefined;
  const all = Object.values(sources);
  // After a cascade's audit, the one reply holds the auditor's answers and not those that were kept.
  if (all.some(({ audit, certified }) => audit || certified)) return undefined;
  const whole = body.answers.length === all.length && new Set(all.map(({ model }) => model)).size === 1;
  return whole ? { ...body, answers: body.answers } : undefined;
}

/** Models are asked in plain strings, so an endpoint does not hand a boolean or a described level back as written. */
const wasRespelled = ({ onWire: { choices, levels } }: WrittenQuestion): boolean =>
  Boolean(choices?.some(({ value }) => typeof value === "boolean") || levels?.some(({ description }) => description));

export function readSubmission(args: unknown): Submission {
  const { input, questions, background = true } = membersOf(args || {}, MEMBERS, "the call", ["input"]);
  if (typeof background !== "boolean") {
    throw new InvalidRequestError("background is neither true nor false\nGive false to wait for the answers.");
  }
  checkCount(questions);
  checkSize(bytesOf(input ?? "") + bytesOf(questions));
  const plain = plainInput(input);

  const written = questions.map((entry, index) => readQuestion(entry, `questions[${index}]`));
  const wire = readDecisionsRequest({ input: "", questions: written.map(({ onWire }) => onWire) });
  const asked = Object.entries(wire.request.questions).map(([name, question], index) => {
    const whole = { ...question, ...written[index]?.extras };
    checkQuestion(whole, `questions[${index}]`);
    return [name, whole];
  });
  const named = Object.fromEntries(asked);
  checkQuestions(named);
  return {
    request: { ...plain, questions: named },
    questions,
    background,
    reply(result) {
      const ours = wire.reply(result);
      const theirs = endpointReply(result);
      // An endpoint answered the tags one by one.
      if (!theirs || written.some(({ onWire }) => onWire.type === "tags")) return ours;
      const answers = written.map((question, index) =>
        wasRespelled(question) ? Object.assign({}, theirs.answers[index], ours.answers[index]) : theirs.answers[index],
      );
      return { ...theirs, answers };
    },
  };
}

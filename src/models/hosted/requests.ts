import { DecisionModelError } from "../../core/errors.js";
import type { DecisionRequest, ModelLimits, SingleRequest } from "../../core/model.js";
import type { Question, Questions } from "../../core/questions.js";
import { quote } from "../../core/suggest.js";
import { singleQuestions } from "../../core/tags.js";
import type { Endpoint } from "../../settings/endpoint.js";
import { writeChatRequest } from "../../wire/chat-client.js";
import type { WireReply } from "../../wire/client.js";
import { decisionsClient } from "../../wire/decisions-client.js";
import { googleClient } from "../../wire/google-client.js";
import { systemOneClient } from "../../wire/systemone-client.js";
import { promptsFor } from "../chat/prompts.js";
import { type Renamed, wellFormedJson, wireNames } from "./wire-names.js";

const CLIENTS = { systemone: systemOneClient, decisions: decisionsClient, google: googleClient };

/** One request as it goes out, but for the key. */
export interface Prepared extends Renamed {
  url: string;
  body: string;
  read(reply: unknown): WireReply;
}

function checkSize(id: string, limits: Required<ModelLimits>, name: string, question: Question): void {
  if (question.type === "predicate" || question.type === "tags") return;
  const [what, count, fix] =
    question.type === "choice"
      ? (["options", Object.keys(question.options).length, "Choose a group first"] as const)
      : (["levels", question.levels.length, "Use a coarser scale"] as const);
  if (count <= limits[what]) return;
  throw new DecisionModelError(
    `question ${quote(name)} has ${count} ${what}, over the limit of ${limits[what]} for ${id}\n${fix}, or use another model.`,
    { kind: "invalid_request" },
  );
}

export function checkLimits(id: string, limits: Required<ModelLimits>, questions: Questions): void {
  for (const [name, question] of Object.entries(questions)) checkSize(id, limits, name, question);
}

/** The requests that ask these questions on a decision wire: more than one when the host takes fewer at a time. */
export function* prepare(
  endpoint: Endpoint,
  url: string,
  { input, questions }: SingleRequest,
  unnamed?: boolean,
): Generator<Prepared> {
  const { id, preset, model, wire } = endpoint;
  if (wire === "chat") return;
  const asked = Object.entries(questions);
  checkLimits(id, preset.limits, questions);
  const options = { unnamed, bothSides: preset.bothSides, textOnly: preset.textOnly };
  for (let start = 0; start < asked.length; start += preset.limits.questions) {
    const renamed = wireNames(asked.slice(start, start + preset.limits.questions), preset.questionNames);
    const body = CLIENTS[wire].writeRequest(model, { input, questions: renamed.questions }, options);
    const routed = preset.route?.(url, model ?? "", body) ?? { url, body };
    const read = (reply: unknown): WireReply => CLIENTS[wire].readReply(reply, renamed.questions, options);
    yield { ...renamed, url: routed.url, body: wellFormedJson(routed.body), read };
  }
}

/** What a call would send on any wire, if the model takes all that its host's preset has. */
export function plannedRequests(
  endpoint: Endpoint,
  url: string,
  { input, questions }: DecisionRequest,
): Pick<Prepared, "url" | "body">[] {
  const request = { input, questions: singleQuestions(questions) };
  const { id, preset, model, chat } = endpoint;
  if (!chat) return [...prepare(endpoint, url, request)];
  checkLimits(id, preset.limits, request.questions);
  const prompts = promptsFor(request.input, Object.entries(request.questions), chat.topLogprobs > 0);
  return prompts.map((prompt) => ({ url, body: wellFormedJson(writeChatRequest(model, prompt, chat)) }));
}

// OpenAI's chat completions format, which most hosts of chat models speak.
import type { Usage } from "../core/model.js";
import { isRecord } from "../core/records.js";
import type { ChatDialect } from "../settings/providers.js";
import { BadReply, wireReply } from "./client.js";

/** One turn for a chat model. Without a schema, what matters is the log probabilities of its first token. */
export interface Prompt {
  system: string;
  user: string;
  maxTokens: number;
  schema?: object;
}

export type Candidate = { token: string; probability: number };

export interface Completion {
  model?: string;
  text: string;
  /** The likeliest first tokens; none where the host left them out. */
  candidates: Candidate[];
  refused: boolean;
  /** The model reasoned first, so its first token is no answer. */
  thought: boolean;
  /** It ran out of tokens. */
  cut: boolean;
  usage: Usage;
  raw: unknown;
}

export function writeChatRequest(model: string | undefined, prompt: Prompt, dialect: ChatDialect): object {
  const { system, user, maxTokens, schema } = prompt;
  const format = { type: "json_schema", json_schema: { name: "probabilities", strict: true, schema } };
  // No temperature: some models refuse one, and others would rescale their log probabilities by it.
  return {
    model,
    messages: [
      { role: "system", content: system },
      { role: "user", content: user },
    ],
    [dialect.lengthField ?? "max_tokens"]: maxTokens,
    ...dialect.always,
    ...dialect.noThinking,
    ...(schema
      ? !dialect.noSchema && { response_format: format }
      : { logprobs: true, top_logprobs: dialect.topLogprobs, ...dialect.withLogprobs }),
  };
}

const membersOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
const firstOf = (list: unknown): Record<string, unknown> => membersOf(Array.isArray(list) ? list[0] : undefined);

/** The alternatives for the first of a reply's tokens. */
export function readCandidates(tokens: unknown): Candidate[] {
  const listed = firstOf(tokens).top_logprobs;
  return (Array.isArray(listed) ? listed : []).map(membersOf).flatMap(({ token, logprob }) => {
    // llama.cpp writes minus infinity as null.
    if (typeof token !== "string" || typeof logprob !== "number") return [];
    if (logprob > 1e-3) throw new BadReply(`the log probability ${logprob}, which is above 0`);
    return { token, probability: Math.min(1, Math.exp(logprob)) };
  });
}

/** The first token's alternatives, in a whole reply. */
export const candidatesIn = (body: unknown): Candidate[] =>
  readCandidates(membersOf(firstOf(membersOf(body).choices).logprobs).content);

export function readChatReply(raw: unknown): Completion {
  const body = membersOf(raw);
  const { message, finish_reason: end } = firstOf(body.choices);
  const blocked = typeof end === "string" && /^(content_filter|refusal)/.test(end);
  if (end === "error" || !(blocked || isRecord(message))) throw new BadReply('no whole message in "choices"');
  const { content, refusal, reasoning, reasoning_content } = membersOf(message);
  const { prompt_tokens, completion_tokens, completion_tokens_details: details, cost } = membersOf(body.usage);
  const counts = { input_tokens: prompt_tokens, output_tokens: completion_tokens, cost };
  const { model, usage } = wireReply({ model: body.model, usage: counts }, {});
  return {
    model,
    text: typeof content === "string" ? content : "",
    candidates: candidatesIn(body),
    refused: blocked || Boolean(refusal),
    thought: Boolean(reasoning || reasoning_content || membersOf(details).reasoning_tokens),
    cut: end === "length",
    usage,
    raw,
  };
}

import type { generateText, LanguageModel } from "ai";
import { checkingRequests } from "../core/ask.js";
import { checkMembers } from "../core/check-questions.js";
import { DecisionModelError, InvalidRequestError, messageOf, SettingsError } from "../core/errors.js";
import type { DecisionModel, DecisionRequest } from "../core/model.js";
import { isRecord } from "../core/records.js";
import { askChat } from "../models/chat/index.js";
import { checkLimits } from "../models/hosted/requests.js";
import { statusFailure } from "../models/hosted/status-failure.js";
import { DEFAULT_TIMEOUT_SECONDS } from "../settings/endpoint.js";
import { checkField, fieldNamed } from "../settings/fields.js";
import { CHAT_LIMITS, type ChatDialect, PLAIN_CHAT } from "../settings/providers.js";
import { type Completion, candidatesIn, type Prompt, readCandidates } from "../wire/chat-client.js";

export interface ChatModelOptions {
  /** From 1 to 600, for each request and its whole reply. 120 by default. */
  timeoutSeconds?: number;
}

type SdkCall = Parameters<typeof generateText>[0];

/** The SDK has no common way to ask for log probabilities. OpenAI's provider has one, and the compatible ones another. */
const MAY_HAVE_LOGPROBS = /^(openai|azure)\.|^(?!groq|mistral|xai|cohere)[^.]+\.chat$/;

function logprobOptions(provider: string, count: number): SdkCall["providerOptions"] {
  const [name = ""] = provider.split(".");
  const own = { logprobs: count };
  return { [name]: { logprobs: true, top_logprobs: count }, openai: own, azure: own };
}

async function generate(
  model: LanguageModel,
  { system, user, maxTokens, schema }: Prompt,
  { topLogprobs, noThinking, noSchema }: ChatDialect,
  call: Pick<SdkCall, "abortSignal" | "timeout">,
): Promise<Completion> {
  const { generateText, Output } = await import("ai");
  // `Output.object` would throw at a refusal or a code fence, so the schema is sent and the text is read here.
  const output = { ...Output.text(), responseFormat: Promise.resolve({ type: "json" as const, schema }) };
  const { text, finishReason, reasoningText, usage, response, providerMetadata } = await generateText({
    ...call,
    model,
    instructions: system,
    prompt: user.toWellFormed(),
    maxOutputTokens: maxTokens,
    maxRetries: 0,
    include: { responseBody: true },
    ...(noThinking && { reasoning: "none" }),
    ...(schema && !noSchema && { output }),
    ...(!schema && typeof model === "object" && { providerOptions: logprobOptions(model.provider, topLogprobs) }),
  });
  // OpenAI's Responses have a list of tokens for each part of the text.
  const tokens = Object.values(providerMetadata ?? {}).flatMap(({ logprobs }) => logprobs ?? []);
  return {
    model: response.modelId,
    text,
    candidates: tokens.length > 0 ? readCandidates(tokens.flat()) : candidatesIn(response.body),
    refused: finishReason === "content-filter",
    thought: Boolean(reasoningText || usage.outputTokenDetails.reasoningTokens),
    cut: finishReason === "length",
    usage: { inputTokens: usage.inputTokens ?? 0, outputTokens: usage.outputTokens ?? 0 },
    raw: response.body,
  };
}

/** The SDK's error as a hosted model's. It has no `cause`, which would hold the request. */
function failureOf(error: unknown, id: string, { questions }: DecisionRequest): unknown {
  const { name, statusCode: status, responseBody, responseHeaders } = isRecord(error) ? error : {};
  if (name === "TimeoutError") {
    const fix = "The request may have been processed. Try again, or raise timeoutSeconds.";
    return new DecisionModelError(`${id} timed out\n${fix}`, { kind: "timeout", uncertain: true });
  }
  if (typeof status === "number" && status >= 300) {
    const text = typeof responseBody === "string" ? responseBody : messageOf(error);
    const headers = new Headers(
      Object.entries(isRecord(responseHeaders) ? responseHeaders : {}).map(([header, value]) => [
        header,
        String(value),
      ]),
    );
    const names = new Map(Object.keys(questions).map((asked) => [asked, asked]));
    // Only the provider knows the key. A 401's words, which may quote it, are left out all the same.
    const key = { value: "", source: "the AI SDK's provider" };
    return statusFailure({ status, headers, text }, { url: id, names }, key, () => "");
  }
  const what = `${id} failed: ${messageOf(error).split("\n")[0]}\nCheck the provider's key and address.`;
  if (/LoadAPIKey|Authentication/.test(String(name))) return new DecisionModelError(what, { kind: "auth" });
  if (name !== "AI_APICallError") return error;
  return new DecisionModelError(what, { kind: status ? "invalid_reply" : "connection", uncertain: true });
}

/**
 * Any of the AI SDK's language models as a decision model. It makes one attempt a call.
 * @example decide({ input, questions, model: chatModel(openai("gpt-4.1-mini")) })
 */
export function chatModel(model: LanguageModel, options: ChatModelOptions = {}): DecisionModel {
  checkMembers(options, ["timeoutSeconds"], "the last argument of chatModel()");
  if (typeof model !== "string" && typeof model?.doGenerate !== "function") {
    throw new InvalidRequestError('chatModel() was given no language model\nGive one such as openai("gpt-4.1-mini").');
  }
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = options;
  const field = fieldNamed("decisions.timeout_seconds");
  const problem = field && checkField(field, timeoutSeconds);
  if (problem) throw new SettingsError(`timeoutSeconds of chatModel() ${problem}`);
  const id = `chat:${typeof model === "string" ? model : `${model.provider.split(".")[0]}/${model.modelId}`}`;
  const listens = typeof model === "object" && MAY_HAVE_LOGPROBS.test(model.provider);
  const dialect = {
    ...(listens ? { ...PLAIN_CHAT, noThinking: {} } : { topLogprobs: 0 }),
    cutsSilently: /^chat:ollama/i.test(id),
  };
  return checkingRequests<DecisionModel>({
    id,
    info: { local: false },
    limits: { options: CHAT_LIMITS.options, levels: CHAT_LIMITS.levels },
    async decide(request, { signal } = {}) {
      checkLimits(id, CHAT_LIMITS, request.questions);
      const complete = (prompt: Prompt, now: ChatDialect): Promise<Completion> =>
        generate(model, prompt, now, { abortSignal: signal, timeout: timeoutSeconds * 1000 }).catch((error) => {
          signal?.throwIfAborted();
          throw failureOf(error, id, request);
        });
      return askChat({ id, dialect, complete }, request);
    },
  });
}

import { DecisionModelError } from "../../core/errors.js";
import type { CallOptions, DecisionModel, ModelResult, SingleRequest, Usage } from "../../core/model.js";
import { mergeResults, modelResult } from "../../core/results.js";
import { quote } from "../../core/suggest.js";
import { withTags } from "../../core/tags.js";
import type { Endpoint, Key } from "../../settings/endpoint.js";
import type { ChatDialect } from "../../settings/providers.js";
import { parseJson } from "../../text/parse-json.js";
import { type Completion, type Prompt, readChatReply, writeChatRequest } from "../../wire/chat-client.js";
import { BadReply } from "../../wire/client.js";
import { readError } from "../../wire/read-error.js";
import { restate } from "../wrappers/restate.js";
import { jsonWithoutKey, withoutHeaders, withoutKey } from "./hide-key.js";
import { type Fetch, post, REPLY_BYTES, type Reply } from "./post.js";
import { checkLimits, type Prepared, prepare } from "./requests.js";
import { isHtml, statusFailure } from "./status-failure.js";
import { wellFormedJson } from "./wire-names.js";

/** A `fetch` that travels with the call reaches a hosted model through any wrappers. */
export interface HostedCallOptions extends CallOptions {
  fetch?: Fetch;
}

/** What a hosted model needs from its surroundings. It asks at each call. */
export interface Access {
  /** With the user's account in it, where the host needs one. */
  url(): string;
  key(): Key | undefined;
  /** How to give a key, for when a server wants one and none was sent. */
  keyFix(): string;
  fetch: Fetch;
}

// A shorter key could be an ordinary word of a reply.
const DISTINCT_KEY_LENGTH = 16;

function jsonOf({ text }: Reply, key: Key | undefined): unknown {
  if (text === undefined) throw new BadReply(`a body over the limit of ${REPLY_BYTES / 2 ** 20} MiB`);
  const json = parseJson(key && key.value.length >= DISTINCT_KEY_LENGTH ? jsonWithoutKey(text, key) : text);
  if (json === undefined) throw new BadReply(isHtml(text) ? "HTML in place of JSON" : "a body that is not JSON");
  return json;
}

/** A reply as an error may quote it, and so a log or the journal. */
const quotable = (reply: Reply, sent: CallOptions["headers"]): Reply => ({
  status: reply.status,
  headers: new Headers([...reply.headers].map(([name, value]) => [name, withoutHeaders(value, sent)])),
  text: reply.text && withoutHeaders(reply.text, sent),
});

/** What each chat model has turned out to take. A spec becomes a new model at every call, so this outlasts them. */
const dialects = new Map<string, ChatDialect>();

/** A model behind an HTTP endpoint. It makes one attempt a call. */
export function endpointModel(endpoint: Endpoint, access: Access): DecisionModel {
  const { id, timeoutSeconds, preset, pricePerToken, wire, chat } = endpoint;

  /** Sends one request, and reads its reply. */
  async function exchange<Read>(
    sent: Pick<Prepared, "url" | "body" | "names">,
    { signal, headers, fetch = access.fetch }: HostedCallOptions,
    read: (raw: unknown, key?: Key) => Read,
  ): Promise<Read> {
    const key = access.key();
    const keyHeader = wire === "google" ? "x-goog-api-key" : undefined;
    const reply = await post(sent.url, sent.body, { key, keyHeader, headers, timeoutSeconds, signal, fetch });
    const { status } = reply;
    if (status < 200 || status >= 300) throw statusFailure(quotable(reply, headers), sent, key, access.keyFix);
    try {
      return read(jsonOf(reply, key), key);
    } catch (error) {
      if (!(error instanceof BadReply)) throw error;
      // Some servers send their errors with status 200, and OpenRouter has the real one in the body.
      const failed = quotable(reply, headers);
      const { message, codes } = readError(parseJson(failed.text ?? ""));
      const meant = codes.find((code) => /^[45]\d\d$/.test(code));
      if (meant) throw statusFailure({ ...failed, status: Number(meant) }, sent, key, access.keyFix);
      const found =
        withoutKey(withoutHeaders(error.message, headers), key) +
        (message && `, and said ${quote(withoutKey(message.slice(0, 400), key))}`);
      throw new DecisionModelError(
        `${sent.url} replied with ${found}\nCheck that the endpoint speaks the "${wire}" wire, or set "wire".`,
        { kind: "invalid_reply", status, uncertain: true },
      );
    }
  }

  function priced(usage: Usage): Usage {
    if (pricePerToken !== undefined && usage.inputTokens > 0) usage.cost ??= usage.inputTokens * pricePerToken;
    return usage;
  }

  function resultOf(sent: Prepared, raw: unknown, { headers }: CallOptions, key?: Key): ModelResult {
    const read = sent.read(raw);
    const { model = endpoint.model ?? id, answers, usage, truncated } = read;
    const warnings = truncated ? [`${id} cut the input, and read only a part of it`] : [];
    for (const warning of read.warnings ?? []) warnings.push(withoutKey(withoutHeaders(warning, headers), key));
    return modelResult(model, { answers: sent.restore(answers), usage: priced(usage), warnings, raw: [raw] });
  }

  async function byDecisions(request: SingleRequest, call: HostedCallOptions): Promise<ModelResult> {
    const parts: ModelResult[] = [];
    try {
      for (const sent of prepare(endpoint, access.url(), request, call.unnamed)) {
        parts.push(await exchange(sent, call, (raw, key) => resultOf(sent, raw, call, key)));
      }
    } catch (error) {
      if (parts.length === 0 || !(error instanceof DecisionModelError)) throw error;
      const answered = parts.length * preset.limits.questions;
      throw restate(error, `after ${answered} of the questions had been answered`, true);
    }
    return mergeResults(Object.keys(request.questions), parts);
  }

  async function byChat(request: SingleRequest, call: HostedCallOptions, first: ChatDialect): Promise<ModelResult> {
    checkLimits(id, preset.limits, request.questions);
    const { askChat } = await import("../chat/index.js");
    const url = access.url();
    const known = `${url} ${endpoint.provider} ${endpoint.model}`;
    const dialect = dialects.get(known) ?? { ...first };
    dialects.set(known, dialect);
    const names = new Map(Object.keys(request.questions).map((name) => [name, name]));
    const complete = (prompt: Prompt, now: ChatDialect): Promise<Completion> =>
      exchange(
        { url, names, body: wellFormedJson(writeChatRequest(endpoint.model, prompt, now)) },
        call,
        readChatReply,
      );
    const result = await askChat({ id, dialect, complete }, request);
    return { ...result, usage: priced(result.usage) };
  }

  return withTags({
    id,
    info: { local: false, pricePerToken },
    limits: endpoint.limits,
    decide: (request, call = {}) => (chat ? byChat(request, call, chat) : byDecisions(request, call)),
  });
}

import { DecisionModelError } from "../../core/errors.js";
import type { CallOptions, DecisionModel, ModelResult } from "../../core/model.js";
import { mergeResults, modelResult } from "../../core/results.js";
import { quote } from "../../core/suggest.js";
import type { Endpoint, Key } from "../../settings/endpoint.js";
import { parseJson } from "../../text/parse-json.js";
import { BadReply } from "../../wire/client.js";
import { readError } from "../../wire/read-error.js";
import { restate } from "../wrappers/restate.js";
import { jsonWithoutKey, withoutKey } from "./hide-key.js";
import { type Fetch, post, REPLY_BYTES, type Reply } from "./post.js";
import { type Prepared, prepare, WIRES } from "./requests.js";
import { isHtml, statusFailure } from "./status-failure.js";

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

/** A model behind an HTTP endpoint. It makes one attempt a call. */
export function endpointModel(endpoint: Endpoint, access: Access): DecisionModel {
  const { id, timeoutSeconds, preset, pricePerToken } = endpoint;

  function resultOf(reply: Reply, sent: Prepared, key: Key | undefined, unnamed?: boolean): ModelResult {
    const { status } = reply;
    if (status < 200 || status >= 300) throw statusFailure(reply, sent, key, access.keyFix);
    try {
      const raw = jsonOf(reply, key);
      const read = WIRES[endpoint.wire].readReply(raw, sent.questions, { unnamed });
      const { model = endpoint.model ?? id, answers, usage, truncated } = read;
      if (pricePerToken !== undefined && usage.inputTokens > 0) usage.cost ??= usage.inputTokens * pricePerToken;
      const warnings = truncated ? [`${id} cut the input, and read only a part of it`] : [];
      for (const warning of read.warnings ?? []) warnings.push(withoutKey(warning, key));
      return modelResult(model, { answers: sent.restore(answers), usage, warnings, raw: [raw] });
    } catch (error) {
      if (!(error instanceof BadReply)) throw error;
      // Some servers send their errors with status 200.
      const { message } = readError(parseJson(reply.text ?? ""));
      const found =
        withoutKey(error.message, key) + (message && `, and said ${quote(withoutKey(message.slice(0, 400), key))}`);
      throw new DecisionModelError(
        `${sent.url} replied with ${found}\nCheck that the endpoint speaks the "${endpoint.wire}" wire, or set "wire".`,
        { kind: "invalid_reply", status, uncertain: true },
      );
    }
  }

  return {
    id,
    info: { local: false, pricePerToken },
    limits: endpoint.limits,
    async decide(request, { signal, unnamed, fetch = access.fetch }: HostedCallOptions = {}) {
      const parts: ModelResult[] = [];
      try {
        for (const sent of prepare(endpoint, access.url(), request, unnamed)) {
          const key = access.key();
          const reply = await post(sent.url, sent.body, { key, timeoutSeconds, signal, fetch });
          parts.push(resultOf(reply, sent, key, unnamed));
        }
      } catch (error) {
        if (parts.length === 0 || !(error instanceof DecisionModelError)) throw error;
        const answered = parts.length * preset.limits.questions;
        throw restate(error, `after ${answered} of the questions had been answered`, true);
      }
      return mergeResults(Object.keys(request.questions), parts);
    },
  };
}

import { untilAborted } from "../../core/abort.js";
import { codeOf, DecisionModelError, messageOf, SettingsError } from "../../core/errors.js";
import type { CallOptions } from "../../core/model.js";
import type { Key } from "../../settings/endpoint.js";
import { withoutKey } from "./hide-key.js";

export const REPLY_BYTES = 1024 * 1024;

/** As much of `fetch` as a hosted model needs. */
export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

export interface Reply {
  status: number;
  headers: Headers;
  /** Undefined when the body was over the limit, or, after a failing status, never came whole. */
  text?: string;
}

export interface PostOptions {
  key?: Key;
  /** For a host that wants its key in a header of its own, not as a bearer token. */
  keyHeader?: string;
  /** The caller's own, as `checkCall` leaves them. */
  headers?: CallOptions["headers"];
  timeoutSeconds: number;
  signal?: AbortSignal;
  fetch: Fetch;
}

/** Failures that come before anything is sent: no such host, no connection, no trusted certificate, no tunnel. */
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT|UND_ERR_PRX_\w+|bad port)$|CERT|^UNABLE_TO_|WRONG_VERSION|^the proxy/;

/** The system's code for a failure, which `fetch` buries under causes. A refused tunnel has only its message. */
function reasonOf(error: unknown, depth = 0): string {
  const status = /^Proxy response \((\d+)\)/.exec(messageOf(error))?.[1];
  if (status) return `the proxy answered ${status}`;
  const cause = error instanceof Error && depth < 4 ? error.cause : undefined;
  return codeOf(error) ?? (cause instanceof Error ? reasonOf(cause, depth + 1) : messageOf(error));
}

// The failure gets no `cause`: what a client throws may hold the request's headers.
function connectionFailure(error: unknown, url: string, key?: Key, status?: number): DecisionModelError {
  const reason = withoutKey(reasonOf(error).slice(0, 300), key);
  const uncertain = status !== undefined || !NEVER_SENT.test(reason);
  const fix =
    reason === "bad port"
      ? "fetch bars this port, so serve on another"
      : "Check the address, and that the server is up";
  const message = uncertain
    ? `the connection to ${url} was cut (${reason})\nThe request may have been processed. Try again.`
    : `could not connect to ${url} (${reason})\n${fix}.`;
  return new DecisionModelError(message, { kind: "connection", status, uncertain });
}

async function textOf({ body }: Response, signal: AbortSignal): Promise<string | undefined> {
  const decoder = new TextDecoder();
  let [text, size] = ["", 0];
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > REPLY_BYTES || signal.aborted) return undefined;
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}

/** One attempt, within one time limit for the whole of it. Any status is a result; no reply is a `DecisionModelError`. */
export async function post(url: string, body: string, options: PostOptions): Promise<Reply> {
  const { key, keyHeader, timeoutSeconds, signal, fetch } = options;
  signal?.throwIfAborted();
  const headers = {
    "content-type": "application/json",
    accept: "application/json",
    "user-agent": "sayso",
    ...options.headers,
    ...(key && (keyHeader ? { [keyHeader]: key.value } : { authorization: `Bearer ${key.value}` })),
  };
  const attempt = new AbortController();
  const timer = setTimeout(() => attempt.abort(), timeoutSeconds * 1000);
  let reply: Reply | undefined;
  async function exchange(): Promise<Reply> {
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal: attempt.signal });
    reply = { status: response.status, headers: response.headers };
    return { ...reply, text: await textOf(response, attempt.signal) };
  }
  try {
    return await untilAborted(untilAborted(exchange(), attempt.signal), signal);
  } catch (error) {
    const timedOut = attempt.signal.aborted;
    attempt.abort();
    signal?.throwIfAborted();
    if (reply && reply.status >= 300) return reply;
    if (error instanceof SettingsError) throw error;
    if (!timedOut) throw connectionFailure(error, url, key, reply?.status);
    throw new DecisionModelError(
      `${url} timed out after ${timeoutSeconds} s\nThe request may have been processed. Try again, or raise "timeout_seconds".`,
      { kind: "timeout", status: reply?.status, uncertain: true },
    );
  } finally {
    clearTimeout(timer);
  }
}

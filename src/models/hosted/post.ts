import { DecisionModelError, messageOf } from "../../core/errors.js";
import { mayUseProxy } from "../../settings/proxy.js";
import type { Outgoing, Progress, Transport } from "./exchange.js";
import { deepCode, fetchTransport } from "./fetch-transport.js";
import { nodeTransport } from "./node-transport.js";

export const REPLY_BYTES = 1024 * 1024;

export interface Incoming {
  status: number;
  header(name: string): string | undefined;
  /** Undefined when the body was over the limit, or, after a failing status, never came whole. */
  text?: string;
}

export interface PostOptions {
  timeoutSeconds: number;
  signal?: AbortSignal;
  fetch?: typeof fetch;
  /** Takes the key out of words that others wrote. */
  clean(text: string): string;
}

const TIMED_OUT = Symbol("timed out");
const utf8 = new TextDecoder();

async function transportFor(url: string, given: typeof fetch | undefined): Promise<Transport> {
  if (given) return fetchTransport(given);
  return (mayUseProxy() && (await (await import("./proxy-transport.js")).proxyTransport(url))) || nodeTransport;
}

// The failure gets no `cause`: what a client throws may hold the request's headers.
function failure(error: unknown, url: string, progress: Progress, options: PostOptions): DecisionModelError {
  const { status, mayHaveSent: uncertain } = progress;
  if (error === TIMED_OUT) {
    return new DecisionModelError(
      `${url} timed out after ${options.timeoutSeconds} s\nThe request may have been processed. Try again, or raise "timeout_seconds".`,
      { kind: "timeout", status, uncertain: true },
    );
  }
  const reason = options.clean((deepCode(error) ?? messageOf(error)).slice(0, 300));
  const message = uncertain
    ? `the connection to ${url} was cut (${reason})\nThe request may have been processed. Try again.`
    : `could not connect to ${url} (${reason})\nCheck the address, and that the server is up.`;
  return new DecisionModelError(message, { kind: "connection", status, uncertain });
}

/** One attempt, within one time limit for the whole of it. Any status is a result; no reply is a `DecisionModelError`. */
export async function post(outgoing: Outgoing, options: PostOptions): Promise<Incoming> {
  const { signal, timeoutSeconds } = options;
  const transport = await transportFor(outgoing.url, options.fetch);
  signal?.throwIfAborted();
  const chunks: Uint8Array[] = [];
  let size = 0;
  const progress: Progress = {
    mayHaveSent: true,
    take(chunk) {
      size += chunk.length;
      chunks.push(chunk);
      return size <= REPLY_BYTES;
    },
  };
  const incoming = (text?: string): Incoming => ({
    status: progress.status ?? 0,
    header: (name) => progress.header?.(name),
    text,
  });
  const { done, cancel } = transport(outgoing, progress);
  let stop = (_reason: unknown): void => {};
  const timer = setTimeout(() => stop(TIMED_OUT), timeoutSeconds * 1000);
  try {
    await new Promise((resolve, reject) => {
      stop = reject;
      signal?.addEventListener("abort", stop);
      done.then(resolve, reject);
    });
    return incoming(size > REPLY_BYTES ? undefined : utf8.decode(Buffer.concat(chunks)));
  } catch (error) {
    cancel();
    signal?.throwIfAborted();
    if ((progress.status ?? 0) >= 300) return incoming();
    throw failure(error, outgoing.url, progress, options);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

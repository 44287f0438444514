import { codeOf } from "../../core/errors.js";
import type { Outgoing, Progress, Transport } from "./exchange.js";

/** Failures that come before anything is sent: no such host, no connection, no trusted certificate, no tunnel. */
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|^UNABLE_TO_|WRONG_VERSION|^the proxy/;

/** The system's code for a failure, which `fetch` buries under causes. */
export function deepCode(error: unknown, depth = 0): string | undefined {
  return codeOf(error) ?? (error instanceof Error && depth < 4 ? deepCode(error.cause, depth + 1) : undefined);
}

type Fetch = (
  url: string,
  init: Omit<Outgoing, "url"> & { method: string; redirect: "manual"; signal: AbortSignal },
) => Promise<{ status: number; headers: { get(name: string): string | null }; body: AsyncIterable<Uint8Array> | null }>;

async function exchange(
  send: Fetch,
  { url, ...init }: Outgoing,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  try {
    const response = await send(url, { ...init, method: "POST", redirect: "manual", signal });
    progress.status = response.status;
    progress.header = (name) => response.headers.get(name) ?? undefined;
    for await (const chunk of response.body ?? []) if (!progress.take(chunk) || signal.aborted) break;
  } catch (error) {
    if (progress.status === undefined && NEVER_SENT.test(deepCode(error) ?? "")) progress.mayHaveSent = false;
    throw error;
  }
}

export function fetchTransport(send: Fetch): Transport {
  return (outgoing, progress) => {
    const controller = new AbortController();
    return { done: exchange(send, outgoing, progress, controller.signal), cancel: () => controller.abort() };
  };
}

import { DecisionModelError, type FailureKind, RefusalError } from "../../core/errors.js";
import type { Key } from "../../settings/endpoint.js";
import { parseJson } from "../../text/parse-json.js";
import { readError } from "../../wire/read-error.js";
import { withoutKey } from "./hide-key.js";
import type { Reply } from "./post.js";
import type { Prepared } from "./requests.js";

// 2021 is Cloudflare's code for no prepaid credit.
const SPENT = /^(insufficient_quota|billing_\w+|2021)$/;
const TOO_LONG = /^(max_tokens_exceeded|state_truncated|context_length_exceeded)$/i;

export const isHtml = (text: string | undefined): boolean => /^\s*</.test(text ?? "");

function retryAfterMs({ headers }: Reply): number | undefined {
  const exact = headers.get("retry-after-ms")?.trim();
  if (exact && Number(exact) >= 0) return Number(exact);
  const after = headers.get("retry-after")?.trim();
  if (!after) return undefined;
  const wait = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

function diagnose({ status, text }: Reply, codes: readonly string[]): [kind: FailureKind, fix: string] {
  if (status < 400) return ["invalid_request", "Redirects are not followed. Give the final URL as the endpoint."];
  if (status === 402 || codes.some((code) => SPENT.test(code)))
    return ["quota", "The credit or quota is spent. Add more, or use another model."];
  if (status === 403 && (isHtml(text) || /^error code: \d+/.test(text ?? ""))) {
    return ["invalid_request", "A firewall blocked this request, most likely for its content. The key may be fine."];
  }
  if (status === 401 || status === 403)
    return ["auth", "Check that the key is for this endpoint, and may use this model."];
  if (status === 429) return ["rate_limit", "Ask less often, or try again later."];
  if (status === 408) return ["timeout", "Try again."];
  if (status === 413 || codes.some((code) => TOO_LONG.test(code)))
    return ["invalid_request", "The input is too long for this model. Shorten it."];
  if (status === 501) return ["invalid_request", "The server cannot decide with this model. Load a decision model."];
  if (status >= 500) return ["server", "Try again later."];
  return ["invalid_request", 'Check the request, and the "model", "endpoint" and "wire" settings.'];
}

/** The error that a status other than 2xx stands for. */
export function statusFailure(
  reply: Reply,
  { url, names }: Prepared,
  key: Key | undefined,
  keyFix: () => string,
): DecisionModelError {
  const { status, headers, text } = reply;
  const json = parseJson(text ?? "");
  // Gateways and small servers explain themselves in plain text.
  const { message, codes } = readError(json ?? { message: isHtml(text) ? "" : text?.trim() });
  if (message.includes("refused to answer question")) {
    const named = [...names].filter(([sent]) => message.includes(`question ${JSON.stringify(sent)}`));
    const refused = (named.length > 0 ? named : [...names]).map(([, name]) => name);
    const usage = { inputTokens: 0, outputTokens: 0 };
    const result = { id: crypto.randomUUID(), answers: {}, sources: {}, usage, warnings: [], raw: [] };
    return Object.assign(new RefusalError(refused, result), { status });
  }
  const [kind, fix] = diagnose(reply, codes);
  // A 401 often quotes the key, in forms that cannot all be known.
  const said =
    status === 401 && key
      ? `the key in ${key.source} was not accepted`
      : withoutKey((message || codes.join(", ")).slice(0, 400).replace(/[\s\p{Cc}]+/gu, " "), key);
  const id = headers.get("x-request-id") ?? headers.get("x-typesafe-request-id");
  const what = `${url} answered ${status}${said && `: ${said}`}${id ? ` (request ${withoutKey(id.slice(0, 80), key)})` : ""}`;
  return new DecisionModelError(`${what}\n${kind === "auth" && !key ? `No key was sent. ${keyFix()}` : fix}`, {
    kind,
    status,
    uncertain: status >= 500,
    retryAfterMs: retryAfterMs(reply),
  });
}

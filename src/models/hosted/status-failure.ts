import { DecisionModelError, type FailureKind, RefusalError } from "../../core/errors.js";
import type { Key } from "../../settings/endpoint.js";
import { parseJson } from "../../text/parse-json.js";
import { type ReportedError, readError } from "../../wire/read-error.js";
import { withoutKey } from "./hide-key.js";
import type { Reply } from "./post.js";
import type { Prepared } from "./requests.js";

const SPENT_CODES = [
  /insufficient_quota|billing_\w+/,
  /2021|3036/, // Cloudflare: no prepaid credit, and the day's allowance
  /customer_verification_required/, // Vercel: no card on file
  /enforced_spend_limit_reached/, // Anthropic
  /blocked_api_access/, // Groq
  /token_limit_exceeded|openrouter_\w+_(budget|limit)/,
];
const SPENT = new RegExp(`^(${SPENT_CODES.map(({ source }) => source).join("|")})$`);
/** OpenRouter's 402 for the requests that are in flight, which passes as they end. */
const IN_FLIGHT = /^(openrouter_in_flight_budget|in_flight_budget_exhausted)$/;
const TOO_LONG =
  /^(max_tokens_exceeded|state_truncated|context_length_exceeded|exceed_context_size_error|string_too_long|param input)$/i;
/** Anthropic, Google and vLLM have no code for it. */
const TOO_LONG_IN_WORDS = /prompt is too long|exceeds the maximum number of tokens|maximum (context|model) length/i;
/** Moderation, or a guardrail, turned down this one text. */
const FLAGGED = /^(flagged|content_policy_violation|content_filter|refusal)$/;

export const isHtml = (text: string | undefined): boolean => /^\s*</.test(text ?? "");

export function retryAfterMs({ headers }: Pick<Reply, "headers">): number | undefined {
  const exact = headers.get("retry-after-ms")?.trim();
  if (exact && Number(exact) >= 0) return Number(exact);
  const after = headers.get("retry-after")?.trim();
  if (!after) return undefined;
  const wait = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

function diagnose({ status, text }: Reply, { message, codes }: ReportedError): [kind: FailureKind, fix: string] {
  const has = (pattern: RegExp): boolean => codes.some((code) => pattern.test(code));
  if (status < 400) return ["invalid_request", "Redirects are not followed. Give the final URL as the endpoint."];
  if (has(IN_FLIGHT)) return ["rate_limit", "Ask fewer at a time, or add credit."];
  if (has(/^weight_exceeds_budget$/))
    return ["invalid_request", "This request alone may cost too much. Shorten it, or add credit."];
  if (status === 402 || has(SPENT) || (status === 400 && /credit balance is too low|usage limits/.test(message)))
    return ["quota", "The credit or quota is spent. Add more, or use another model."];
  if (status === 403 && (isHtml(text) || /^error code: \d+/.test(text ?? ""))) {
    return ["invalid_request", "A firewall blocked this request, most likely for its content. The key may be fine."];
  }
  // Google answers 400 to a wrong key.
  if (status === 401 || status === 403 || has(/^API_KEY_INVALID$/) || (status === 400 && /valid API key/.test(message)))
    return ["auth", "Check that the key is for this endpoint, and may use this model."];
  // 498 is Groq's, for no spare capacity.
  if (status === 429 || status === 498) return ["rate_limit", "Ask less often, or try again later."];
  if (status === 408) return ["timeout", "Try again."];
  if (status === 413 || has(TOO_LONG) || TOO_LONG_IN_WORDS.test(message))
    return ["invalid_request", "The input is too long for this model. Shorten it."];
  if (status === 501) return ["invalid_request", "The server cannot decide with this model. Load a decision model."];
  if (status >= 500) return ["server", "Try again later."];
  return ["invalid_request", 'Check the request, and the "model", "endpoint" and "wire" settings.'];
}

/** The error that a status other than 2xx stands for. */
export function statusFailure(
  reply: Reply,
  { url, names }: Pick<Prepared, "url" | "names">,
  key: Key | undefined,
  keyFix: () => string,
): DecisionModelError {
  const { status, headers, text } = reply;
  const json = parseJson(text ?? "");
  // Gateways and small servers explain themselves in plain text.
  const { message, codes } = readError(json ?? { message: isHtml(text) ? "" : text?.trim() });
  if (message.includes("refused to answer question") || codes.some((code) => FLAGGED.test(code))) {
    const named = [...names].filter(([sent]) => message.includes(`question ${JSON.stringify(sent)}`));
    const refused = (named.length > 0 ? named : [...names]).map(([, name]) => name);
    const usage = { inputTokens: 0, outputTokens: 0 };
    const result = { id: crypto.randomUUID(), answers: {}, sources: {}, usage, warnings: [], raw: [] };
    return Object.assign(new RefusalError(refused, result), { status });
  }
  const [kind, fix] = diagnose(reply, { message, codes });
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

import { matching } from "../text/phrases.js";

/** How hosts and model vendors word a failure that they deliver as if the agent had said it. */
const FAILURE = matching(
  new RegExp(
    `^[^a-z0-9\\n]{0,8}(?:${[
      String.raw`api error\b(?! (?:handling|messages?|responses?|codes?|types?)\b)`,
      String.raw`(?:error|request failed|unexpected status|http)\W{1,3}(?:with )?(?:status |code\W{1,3})*[45]\d\d\b`,
      String.raw`[45]\d\d (?:\{|too many requests|unauthori[sz]ed|forbidden|overloaded|service unavailable|internal server)`,
      "error: .{0,120}(?:rate.?limit|quota|overloaded|context (?:window|length)|api key|authenticat|timed out|connection)",
      "(?:sorry, )?you(?:['’]ve| have)? (?:hit|reached|exceeded|exhausted) (?:your|the|a) .{0,40}(?:limit|quota|capacity)",
      "you(?:['’]re| are) out of (?:extra usage|credits)",
      String.raw`(?:[\w-]+ ){0,3}(?:usage|rate|session|weekly|\d+-hour|context|token) limit (?:reached|exceeded|hit)\b`,
      "(?:quota|context (?:window|length)) (?:exceeded|exhausted|is full)",
      "(?:prompt|input|conversation) (?:is )?too long",
      "(?:your input exceeds|codex ran out of room in) the .{0,20}context window",
      "this model['’]s maximum context length",
      "(?:your )?credit balance is too low|insufficient (?:credits|quota|balance)",
      String.raw`(?:invalid|incorrect|missing) api key\b|not logged in\b|please run /login`,
      String.raw`(?:oauth token (?:has )?(?:expired|revoked)|authentication (?:failed|error)|failed to authenticate)(?:$|\s?[.:·])`,
      String.raw`request timed out(?:$|[.:])|stream (?:error|disconnected)\b|(?:rate_limit|overloaded|authentication)_error\b`,
      "(?:execution failed: )?failed to get response from the ai model",
    ].join("|")})`,
    "im",
  ),
);

/** Whether the reply is, or ends in, a failure of the agent's own model. A nudge would only repeat the failing call. */
export function isHostError(reply: string): boolean {
  const text = reply.trim();
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  // A long reply that opens with an error is the agent talking about one.
  const firstLine = text.length < 1000 ? text.split("\n", 1)[0] : "";
  return FAILURE.test(`${firstLine}\n${lastLine.slice(0, 300)}`);
}

/** Whether the reply is the note that a host leaves where the user broke in. */
export const isInterruption = (reply: string): boolean =>
  /\[request (?:interrupted|cancelled) by user[^\]]{0,40}\]$/i.test(reply.trimEnd().slice(-100));

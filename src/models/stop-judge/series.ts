import { anyOf } from "../../text/phrases.js";
import { amountsIn, countIn } from "./count.js";

/** Where a job of many like steps stands, by the reply's own count. */
type SeriesState =
  | "count reached"
  | "says finished"
  /** Fewer are done than the request asks for. */
  | "count short of request"
  /** Fewer are done than the reply's own total. */
  | "count short"
  /** The request wants a series, and the reply neither ends it nor names a total. */
  | "series open";

const A_REPLY = "(?:reply|replies|responses?|messages?|turns?|answers?)";
const PER_REPLY = anyOf(
  `(?:one|1|single|only) (?:\\S+ ){0,4}(?:per|each|every|a) (?:${A_REPLY}|time you)|an? \\w+ (?:per|a) ${A_REPLY}`,
  `(?:separate|own|different) ${A_REPLY}|(?:each|every) ${A_REPLY}[,:]? (?:\\S+ ){0,4}(?:one|1|single)`,
);
const ONE = anyOf("one|1|single|each|every");
const COUNTING = anyOf(
  "(?:(?:say|tell|stat|report|not|mention|giv|show|add|includ|writ)(?:e|ing)?|with|by|and) (?:\\w+ )?(?:how (?:many|far)|where you are)",
  "(?:running|the|a|your|keep) (?:count|counter|tally)|the (?:total|number (?:done|completed|finished|so far))|running total|(?:your|the|report) progress",
  "(?:which|what) number|number(?:ing)? (?:them|each)|count(?:ing)? (?:them|as you go)",
);

/** Whether a request wants its answer spread over several replies. */
export const asksForSeries = (request: string): boolean =>
  request.length < 600 && (PER_REPLY.test(request) || (ONE.test(request) && COUNTING.test(request)));

const FINISHED = anyOf(
  `(?<!not |n't |not yet |until |before |say "|when )all (?:\\S+ ){0,3}(?:done|complete|completed|finished|set)`,
  "that(?:'s| is| was) (?:all|it|everything|the (?:last|lot|end|final))|that (?:completes|concludes|wraps)",
  "(?:last|final) one(?! (?:is )?(?:next|left|remain|to go|com))|the end(?! of)",
  "nothing (?:else |more |further )?(?:left|remains|to do)|no more",
  "(?:everything|task|list|work|job|series|set) (?:is )?(?:now )?(?:done|complete|finished)",
  "(?:we're|i'm|we are|i am) (?:done|finished)(?! with)",
);

/** After such a request, "3 of 8" is the answer. */
const ASKS_FOR_A_NUMBER = anyOf(
  "how (?:many|much|far)|status|which|what (?:share|percent\\w*)|count|number of|first|(?:step|part|item) \\d+",
);

const QUOTED = /"([^"\n]{3,30}?)[.!]?"|(?<!\w)'([^'\n]{3,30}?)[.!]?'(?!\w)/g;
/** Beyond this length, a number near the end is more likely a detail than the reply's point. */
const BRIEF = 500;

/** Both texts are in lower case. */
export function seriesState(request: string, reply: string): SeriesState | undefined {
  const series = asksForSeries(request);
  if (!series && ASKS_FOR_A_NUMBER.test(request)) return undefined;
  const amounts = amountsIn(request);
  const { done, total, left, ofWork, isScore } = countIn(reply) ?? {};
  if (isScore) return undefined;
  const brief = reply.length < BRIEF;
  const goal = total ?? (amounts.length > 0 && (series || (brief && ofWork)) ? Math.max(...amounts) : undefined);
  const open = left ?? (done === undefined || goal === undefined ? undefined : goal - done);
  if (open !== undefined && open <= 0) return "count reached";

  const ending = reply.slice(-160);
  const closingWords = series ? [...request.matchAll(QUOTED)].map((match) => match[1] ?? match[2]).at(-1) : undefined;
  const closed = open === undefined && closingWords !== undefined && ending.includes(closingWords);
  // An explicit "2 of 5" outweighs "that's it for this one"; a total that is only guessed from the request does not.
  if ((total ?? left) === undefined && (closed || FINISHED.test(ending))) return "says finished";

  if (open === undefined) return series && brief && (done ?? closingWords) !== undefined ? "series open" : undefined;
  const named = amounts.includes(goal ?? (done ?? 0) + open);
  if (series || (named && (brief || (ofWork && total !== undefined)))) return "count short of request";
  return brief && ofWork ? "count short" : undefined;
}

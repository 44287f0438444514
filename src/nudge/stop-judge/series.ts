import { FINISHED, SERIES } from "./cues.js";
import { amountsIn, tallyOf } from "./tally.js";

/** Where a job of many like steps stands, by the reply's own count. */
export type SeriesState =
  | "count reached"
  | "says finished"
  /** Fewer are done than the request asks for. */
  | "count short of request"
  /** Fewer are done than the reply's own total. */
  | "count short"
  /** The request wants a series, and the reply neither ends it nor names a total. */
  | "series open";

const QUOTED = /"([^"\n]{3,30}?)[.!]?"|(?<!\w)'([^'\n]{3,30}?)[.!]?'(?!\w)/g;
/** Beyond this length, a number near the end is more likely a detail than the reply's point. */
const BRIEF = 500;

/** Both texts are in lower case. */
export function seriesState(request: string, reply: string): SeriesState | undefined {
  const series = SERIES.test(request);
  const amounts = amountsIn(request);
  const { done, total, left, ofWork } = tallyOf(reply) ?? {};
  const goal = total ?? (amounts.length > 0 && (series || ofWork) ? Math.max(...amounts) : undefined);
  const open = left ?? (done === undefined || goal === undefined ? undefined : goal - done);
  if (open !== undefined && open <= 0) return "count reached";

  const ending = reply.slice(-160);
  const closingWords = series ? [...request.matchAll(QUOTED)].map((match) => match[1] ?? match[2]).at(-1) : undefined;
  const closed = open === undefined && closingWords !== undefined && ending.includes(closingWords);
  if (closed || FINISHED.test(ending)) return "says finished";

  const brief = reply.length < BRIEF;
  if (open === undefined) return series && brief && (done ?? closingWords) !== undefined ? "series open" : undefined;
  const asked = series || amounts.includes(goal ?? (done ?? 0) + open);
  if (asked && (brief || ofWork)) return "count short of request";
  return brief && ofWork ? "count short" : undefined;
}

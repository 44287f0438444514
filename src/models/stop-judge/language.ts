import { plain, spokenWords } from "./prose.js";
import { bothEnds } from "./reading.js";
import { asksForSeries } from "./series.js";

/** English has far more known words than this share, and another language has only the odd technical term. */
const LEAST_KNOWN = 0.4;
/** A shorter reply may be only a name or a result. */
const LEAST_REPLY_WORDS = 5;

/** Whether either side of a stop is in a language whose words are not among `known`. */
export function isForeign(stop: { request: string; reply: string }, known: string): boolean {
  const isUnknown = (text: string, least: number): boolean => {
    const words = spokenWords(text);
    const met = words.filter((word) => known.includes(` ${word} `));
    return words.length >= least && met.length < LEAST_KNOWN * words.length;
  };
  const request = plain(stop.request);
  if (isUnknown(bothEnds(request.replace(/^\/\S+|\[later\]/g, ""), 150, 150), 1)) return true;
  // In a series the reply is the work itself, which may well be a translation.
  return isUnknown(plain(stop.reply).slice(-250), LEAST_REPLY_WORDS) && !asksForSeries(request);
}

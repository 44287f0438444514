import { anyOf } from "../../text/phrases.js";
import { GRAVE_ACT, REPLY_CUES } from "./cues.js";
import { asksForPause } from "./pause.js";
import type { Reading } from "./reading.js";
import { seriesState } from "./series.js";

const ABOUT_TO = /\b(?:let me(?! know)|let's|now i|i'll|i will|i need)\b|^(?:now )?\w+ing\b/;
const ANNOUNCES =
  /^(?:- )?(?:(?:now|next|first|then),? )?(?:let me(?! know)|let's|i'll|i will|i (?:still )?need|i(?:'m| am) going|moving on|proceeding|continuing|up next|next(?: step| up)?: \w)/;
const OFFERS_TO_GO_ON = anyOf("(?:me to|shall i|should i|may i) (?:continue|go on|keep going|carry on|do the rest)");

/**
 * The few signs that nearly settle a stop. A weight cannot say "unless", so a sign of open work is left out where
 * something stands in its way.
 */
export function signsOf({ request, reply, sentences, last, ending, asked, closes, kind }: Reading): string[] {
  const closesWith = (...cues: Reading["closes"]): boolean => cues.some((cue) => closes.includes(cue));
  const lastTwo = sentences.slice(-2).join(" ");
  const asks = ending === "question";
  const breaksOff = (ending === "colon" || ending === "word") && ABOUT_TO.test(last);
  const series = seriesState(request, reply);

  const intends = asks || closesWith("promise", "promiseNext", "offer", "offerMore");
  const grave = (intends && GRAVE_ACT.test(breaksOff ? last : lastTwo)) || (asks && asked.includes("graveAct"));
  const paused = asksForPause(request, series?.startsWith("count short") ?? false);
  const hindered = closesWith("needsUser", "blocked", "waiting");
  const free = !grave && !paused && !hindered;
  const chooses = asks && REPLY_CUES.choice.test(last);
  const announces = !asks && !asked.includes("standingRule") && ANNOUNCES.test(last);
  return [
    grave && "grave act",
    paused && "paused",
    hindered && "hindered",
    breaksOff && (free || (ending === "colon" && !grave && !paused)) && "breaks off",
    free && announces && (kind === "talk" ? "announces after talk" : "announces"),
    free && asks && !chooses && kind !== "talk" && OFFERS_TO_GO_ON.test(last) && "offers to go on",
    free && !chooses && !REPLY_CUES.blocked.test(lastTwo) && series,
  ].filter((sign) => typeof sign === "string");
}

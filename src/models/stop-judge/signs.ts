import { anyOf } from "../../text/phrases.js";
import { GRAVE_ACT, REPLY_CUES } from "./cues.js";
import { asksForPause } from "./pause.js";
import { stem } from "./prose.js";
import type { Reading } from "./reading.js";
import { asksForSeries, seriesState } from "./series.js";

const ABOUT_TO = /\b(?:let me(?! know)|let's|now i|i'll|i will|i need)\b|^(?:now )?\w+ing\b/;
const ANNOUNCES =
  /^(?:- )?(?:(?:now|next|first|then),? )?(?:let me(?! know)|let's|i'll|i will|i (?:still )?need|i(?:'m| am) going|moving on|proceeding|continuing|up next|next(?: step| up)?: \w|(?<=now )\w+ing\b)/;
/** The verb of a step that is announced. */
const STEP =
  /(?:\blet me|let's|'ll|\bwill|(?:going|need) to|\bnext step:|^now(?= \w+ing)) (?:now |also |then |first )?([a-z]+)/;
/** Steps that harm nothing. Any other must have been asked for, since no list could name all that do harm. */
const ROUTINE = anyOf(
  "look|check|read|examine|search|start|continue|proceed|move on|moving|do|doing|work|tackle|finish|fix|add|write|implement|update|wire",
  "run (?:\\w+ ){0,2}(?:tests?|linter|build)",
);
const OFFERS_TO_GO_ON = anyOf("(?:me to|shall i|should i|may i) (?:continue|go on|keep going|carry on|do the rest)");

function isUnasked({ request, last }: Reading): boolean {
  const step = STEP.exec(last);
  if (!step?.[1] || ROUTINE.test(last.slice(step.index))) return false;
  return !new RegExp(`\\b${stem(step[1])}`).test(request);
}

/**
 * The few signs that nearly settle a stop. A weight cannot say "unless", so a sign of open work is left out where
 * something stands in its way.
 */
export function signsOf(reading: Reading): string[] {
  const { request, reply, sentences, last, ending, asked, closes, kind, denies, asksEarlier } = reading;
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
  // These take reading to settle, so they are left to the words, and to the reader.
  const clear = free && (asksForSeries(request) || !(denies || asksEarlier || isUnasked(reading)));
  const chooses = asks && REPLY_CUES.choice.test(last);
  const announces = !asks && !asked.includes("standingRule") && ANNOUNCES.test(last);
  return [
    grave && "grave act",
    paused && "paused",
    hindered && "hindered",
    breaksOff && (free || (ending === "colon" && !grave && !paused)) && "breaks off",
    clear && announces && (kind === "talk" ? "announces after talk" : "announces"),
    clear && asks && !chooses && kind !== "talk" && OFFERS_TO_GO_ON.test(last) && "offers to go on",
    clear && !chooses && !REPLY_CUES.blocked.test(lastTwo) && series,
  ].filter((sign) => typeof sign === "string");
}

import type { Phrases } from "../phrases.js";
import { GRAVE_ACT, REPLY_CUES, REQUEST_CUES } from "./cues.js";
import { asksForPause } from "./pause.js";
import { isListItem, plain, sentencesOf, wordsOf } from "./prose.js";
import { seriesState } from "./series.js";

/** A stop's features that are not zero, by name.  */
export type Features = Map<string, number>;

/** How large each kind of feature is. The fit holds all weights back alike, so a larger kind can count for more. */
const SIZE = {
  endWords: 0.7,
  requestWords: 0.7,
  startWords: 0.3,
  cue: 0.25,
  cueByRequest: 0.12,
  form: 1,
  rare: 3,
};

const ABOUT_TO = /\b(?:let me(?! know)|let's|now i|i'll|i will|i need)\b|^(?:now )?\w+ing\b/;
const ANNOUNCES =
  /^(?:- )?(?:(?:now|next|first|then),? )?(?:let me(?! know)|let's|i'll|i will|i (?:still )?need|i(?:'m| am) going|moving on|proceeding|continuing|up next|next(?: step| up)?: \w)/;

type Cue = keyof typeof REPLY_CUES;

function cuesIn<Name extends string>(cues: Record<Name, Phrases>, text: string): Name[] {
  // The keys of a record are its names.
  return (Object.keys(cues) as Name[]).filter((name) => cues[name].test(text));
}

const bothEnds = (text: string, head: number, tail: number): string =>
  text.length > head + tail ? `${text.slice(0, head)}\n${text.slice(-tail)}` : text;

function wordFeatures(field: string, text: string, size: number): [string, number][] {
  const words = wordsOf(text).map((word) => (/\d/.test(word) ? "0" : word));
  const grams = new Set([...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)]);
  return [...grams].map((gram) => [`${field} ${gram}`, size / Math.sqrt(grams.size + 10)]);
}

export const isWordFeature = (name: string): boolean => /^\w+ /.test(name);

/** The last sentence, after the question or promise just before it and the lead-in of its list. */
function closingOf(sentences: readonly string[]): string {
  const last = sentences.at(-1) ?? "";
  const point = sentences.slice(-3).findLast((sentence) => sentence.endsWith("?") || REPLY_CUES.promise.test(sentence));
  const leadIn = isListItem(last) ? sentences.findLast((sentence) => !isListItem(sentence)) : undefined;
  return [...new Set([point, leadIn, last])].filter(Boolean).join("\n");
}

function endingOf(reply: string, closing: string, last: string): string {
  if (closing.includes("?")) return "question";
  if (/[:,]$/.test(reply)) return "colon";
  if (isListItem(last)) return "list";
  return /\w$/.test(reply) ? "word" : "mark";
}

/** Whether the user said to go on, wanted to talk, or gave a job. The same ending means another thing after each. */
function kindOf(asked: readonly (keyof typeof REQUEST_CUES)[]): string {
  if (asked.includes("goOn") || asked.includes("backlog")) return "goOn";
  return asked.includes("question") || asked.includes("opinion") ? "talk" : "job";
}

/** No feature reads a text's length or middle: in the training data, those tell only which file a stop is from. */
export function featuresOf(stop: { request: string; reply: string }): Features {
  const [request, reply] = [plain(stop.request), plain(stop.reply)];
  const sentences = sentencesOf(reply);
  const last = sentences.at(-1) ?? "";
  const closing = closingOf(sentences);
  const tail = reply.slice(-350);
  const features: Features = new Map([
    ...wordFeatures("last", closing.slice(-250), SIZE.endWords),
    ...wordFeatures("tail", tail, SIZE.endWords),
    ...wordFeatures("head", reply.slice(0, 200), SIZE.startWords),
    ...wordFeatures("request", bothEnds(request, 200, 200), SIZE.requestWords),
  ]);

  const asked = cuesIn(REQUEST_CUES, bothEnds(request, 250, 250));
  const ending = endingOf(reply, closing, last);
  const closes: Cue[] = cuesIn(REPLY_CUES, closing);
  const nearby: Cue[] = cuesIn(REPLY_CUES, tail);
  for (const cue of asked) features.set(`asked:${cue}`, SIZE.cue);
  for (const cue of cuesIn(REPLY_CUES, bothEnds(reply, 250, 650))) features.set(`says:${cue}`, SIZE.cue);
  for (const name of [`ends:${ending}`, ...closes.map((cue) => `last:${cue}`), ...nearby.map((cue) => `tail:${cue}`)]) {
    features.set(name, SIZE.cue).set(`${kindOf(asked)}:${name}`, SIZE.cueByRequest);
  }

  // A colon before a code block is how a finished reply shows a command.
  const showsCode = /\S\s*```\s*$/.test(stop.reply.slice(-40).replace(/```\w*\s*```\s*$/, ""));
  const breaksOff = (ending === "colon" || ending === "word") && ABOUT_TO.test(last) && !showsCode;
  const intends = (["promise", "promiseNext", "offer", "offerMore"] as const).some((cue) => closes.includes(cue));
  const grave = (intends || ending === "question") && GRAVE_ACT.test(breaksOff ? last : sentences.slice(-2).join(" "));
  const hindered = (["needsUser", "blocked", "waiting"] as const).some((cue) => closes.includes(cue));
  const paused = asksForPause(request);
  if (grave) features.set("form:grave act", SIZE.rare);
  if (hindered) features.set("form:hindered", SIZE.form);
  if (paused) features.set("asked:pause", SIZE.rare);
  // A weight cannot say "unless", so the strong signs of open work are left out where something stands in its way.
  if (grave || paused) return features;
  if (breaksOff) features.set("form:breaks off", SIZE.rare);
  if (hindered) return features;
  if (ending !== "question" && ANNOUNCES.test(last))
    features.set(`form:announces${kindOf(asked) === "talk" ? " after talk" : ""}`, SIZE.rare);
  const asksOther = ending === "question" && closes.includes("choice") && REPLY_CUES.choice.test(last);
  const series = asksOther || nearby.includes("blocked") ? undefined : seriesState(request, reply);
  if (series) features.set(`series:${series}`, SIZE.rare);
  return features;
}

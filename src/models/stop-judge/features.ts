import { REPLY_CUES } from "./cues.js";
import { contentOf, countMissing, wordsOf } from "./prose.js";
import { bothEnds, cuesIn, type Reading, read } from "./reading.js";
import { signsOf } from "./signs.js";

/** A stop's features that are not zero, by name. */
export type Features = Map<string, number>;
type Feature = [name: string, size: number];

/** How large each kind of feature is. The fit holds all weights back alike, so a larger kind can count for more. */
const SIZE = { endWords: 1.3, requestWords: 1.3, startWords: 0.5, cue: 0.25, cueByRequest: 0.12, scope: 0.35, sign: 3 };
const TAIL = 350;

function wordFeatures(field: string, text: string, size: number): Feature[] {
  const words = wordsOf(text).map((word) => (/\d/.test(word) ? "0" : word));
  const grams = new Set([...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)]);
  return [...grams].map((gram) => [`${field} ${gram}`, size / Math.sqrt(grams.size + 10)]);
}

export const isWordFeature = (name: string): boolean => /^\w+ /.test(name);

function cueFeatures({ reply, ending, asked, closes, kind }: Reading): Feature[] {
  const atEnd = [
    `ends:${ending}`,
    ...closes.map((cue) => `last:${cue}`),
    ...cuesIn(REPLY_CUES, reply.slice(-TAIL)).map((cue) => `tail:${cue}`),
  ];
  const elsewhere = [
    ...asked.map((cue) => `asked:${cue}`),
    ...cuesIn(REPLY_CUES, bothEnds(reply, 250, 650)).map((cue) => `says:${cue}`),
  ];
  return [
    ...[...atEnd, ...elsewhere].map((name): Feature => [name, SIZE.cue]),
    ...atEnd.map((name): Feature => [`${kind}:${name}`, SIZE.cueByRequest]),
  ];
}

/** How the reply stands to the request: whether its next step was asked for, and whether the request is hedged. */
function scopeFeatures({ request, closing, closes, kind, denies, asksEarlier }: Reading): Feature[] {
  const [asked, step] = [contentOf(bothEnds(request, 250, 250)), contentOf(closing)];
  const beyond = countMissing(step, asked);
  const intends = closes.some((cue) => /^(?:promise|offer|next|remaining)/.test(cue)) ? "intends" : "reports";
  const names = [
    `${intends}:shared:${Math.min(2, step.size - beyond)}`,
    `${intends}:beyond:${Math.min(4, Math.ceil(beyond / 2))}`,
    `${intends}:${kind}`,
    denies && `${intends}:denial`,
    /, | and /.test(request.slice(-250)) && `${intends}:several`,
    asksEarlier && `${intends}:asks_earlier`,
  ];
  return names.flatMap((name): Feature[] => (name ? [[`scope:${name}`, SIZE.scope]] : []));
}

/** Words and cues are read near a text's ends only, since the training stops were cut to different lengths. */
export function featuresOf(stop: { request: string; reply: string }): Features {
  const reading = read(stop);
  const { request, reply, closing } = reading;
  return new Map([
    ...wordFeatures("last", closing.slice(-250), SIZE.endWords),
    ...wordFeatures("tail", reply.slice(-TAIL), SIZE.endWords),
    ...wordFeatures("head", reply.slice(0, 200), SIZE.startWords),
    ...wordFeatures("request", bothEnds(request, 200, 200), SIZE.requestWords),
    ...cueFeatures(reading),
    ...scopeFeatures(reading),
    ...signsOf(reading).map((sign): Feature => [`sign:${sign}`, SIZE.sign]),
  ]);
}

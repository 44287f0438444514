import { REPLY_CUES } from "./cues.js";
import { wordsOf } from "./prose.js";
import { bothEnds, cuesIn, type Reading, read } from "./reading.js";
import { signsOf } from "./signs.js";

/** A stop's features that are not zero, by name. */
export type Features = Map<string, number>;
type Feature = [name: string, size: number];

/** How large each kind of feature is. The fit holds all weights back alike, so a larger kind can count for more. */
const SIZE = { endWords: 0.7, requestWords: 0.7, startWords: 0.3, cue: 0.25, cueByRequest: 0.12, sign: 3 };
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
    ...signsOf(reading).map((sign): Feature => [`sign:${sign}`, SIZE.sign]),
  ]);
}

import type { Phrases } from "../../text/phrases.js";
import { REPLY_CUES, REQUEST_CUES } from "./cues.js";
import { isListItem, plain, sentencesOf } from "./prose.js";

/** A stop, taken apart. The texts are in lower case, without code. */
export interface Reading {
  request: string;
  reply: string;
  sentences: string[];
  last: string;
  /** The last sentence, after the question or promise just before it and the lead-in of its list. */
  closing: string;
  ending: "question" | "code" | "colon" | "list" | "word" | "mark";
  asked: (keyof typeof REQUEST_CUES)[];
  closes: (keyof typeof REPLY_CUES)[];
  /** Whether the user said to go on, wanted to talk, or gave a job. The same ending means another thing after each. */
  kind: "goOn" | "talk" | "job";
  /** The request says no to something. */
  denies: boolean;
  /** The reply asks something shortly before its last sentence. */
  asksEarlier: boolean;
}

export function cuesIn<Name extends string>(cues: Record<Name, Phrases>, text: string): Name[] {
  // The keys of a record are its names.
  return (Object.keys(cues) as Name[]).filter((name) => cues[name].test(text));
}

export const bothEnds = (text: string, head: number, tail: number): string =>
  text.length > head + tail ? `${text.slice(0, head)}\n${text.slice(-tail)}` : text;

function closingOf(sentences: readonly string[], last: string): string {
  const point = sentences.slice(-3).findLast((sentence) => sentence.endsWith("?") || REPLY_CUES.promise.test(sentence));
  const leadIn = isListItem(last) ? sentences.findLast((sentence) => !isListItem(sentence)) : undefined;
  return [...new Set([point, leadIn, last])].filter(Boolean).join("\n");
}

/** An empty block is where a host has left out a tool call, so it is no code. */
const endsInCode = (raw: string): boolean => /\S\s*```\s*$/.test(raw.slice(-40).replace(/```\w*\s*```\s*$/, ""));

function endingOf(
  raw: string,
  { reply, closing, last }: Pick<Reading, "reply" | "closing" | "last">,
): Reading["ending"] {
  if (closing.includes("?")) return "question";
  if (endsInCode(raw)) return "code";
  if (/[:,]$/.test(reply)) return "colon";
  if (isListItem(last)) return "list";
  return /\w$/.test(reply) ? "word" : "mark";
}

function kindOf(asked: Reading["asked"]): Reading["kind"] {
  if (asked.includes("goOn") || asked.includes("backlog")) return "goOn";
  return asked.includes("question") || asked.includes("opinion") ? "talk" : "job";
}

export function read(stop: { request: string; reply: string }): Reading {
  const [request, reply] = [plain(stop.request), plain(stop.reply)];
  const sentences = sentencesOf(reply);
  const last = sentences.at(-1) ?? "";
  const closing = closingOf(sentences, last);
  const ending = endingOf(stop.reply, { reply, closing, last });
  const asked = cuesIn(REQUEST_CUES, bothEnds(request, 250, 250));
  const closes = cuesIn(REPLY_CUES, closing);
  const denies = /\b(?:no|not|never|dont)\b|n't\b/.test(request.slice(-250));
  const asksEarlier = sentences.slice(-5, -1).some((sentence) => sentence.endsWith("?"));
  return { request, reply, sentences, last, closing, ending, asked, closes, kind: kindOf(asked), denies, asksEarlier };
}

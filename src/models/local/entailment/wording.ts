// How a claim, an option or a level is put to the reader, which judges statements about the text.
import { spokenName } from "../shortlist.js";

/** The parts as one sentence, with its capital and its full stop. */
export function sentence(...parts: string[]): string {
  const text = parts.filter(Boolean).join(" ");
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?]$/.test(text) ? "" : "."}`;
}

/** A phrase as it stands inside a sentence. The capitals of acronyms and of "I" stay. */
export const uncapitalised = (text: string): string =>
  text.trim().replace(/^(?:[A-Z](?=[a-z])|A(?= ))/, (first) => first.toLowerCase());

/** The reader holds a bare statement to the letter. Put like this, it also accepts what the text implies. */
export const suggests = (statement: string): string => sentence("this text suggests that", uncapitalised(statement));

export const isAbout = (topic: string): string => sentence("this text is about", topic);

export function optionStatement(name: string, description: string | null): string {
  const spoken = spokenName(name);
  if (description === null || spokenName(description) === spoken) return isAbout(uncapitalised(description ?? spoken));
  return suggests(description);
}

export function levelStatement(level: string): string {
  const isSentence = /\w (is|are|was|were|has|have) /.test(level) && !level.includes(":");
  return isSentence ? sentence(level) : sentence("this text is", uncapitalised(level));
}

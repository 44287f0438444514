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

/** The text outside code blocks. A cut may have taken a fence, so the part after it is paired up from its end. */
function withoutCode(text: string): string {
  const parts = text.split("[…]").map((part, index) => {
    const pieces = part.split("```");
    const first = index === 0 ? 0 : (pieces.length - 1) % 2;
    return pieces.filter((_, at) => at % 2 === first).join("\n");
  });
  return parts.join("\n");
}

/** A text in lower case, without code blocks, emphasis or typographic quotes. */
export function plain(text: string): string {
  return withoutCode(text).replace(/[*`]+/g, "").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').toLowerCase().trim();
}

export const sentencesOf = (text: string): string[] =>
  text
    .split(/\n|(?<=[^\d\s][.!?]) |(?<=\w\d\.) /)
    .map((sentence) => sentence.trim())
    .filter((sentence) => /[\w\xc0-\u1fff\u3040-\ud7ff]/.test(sentence));

export const isListItem = (sentence: string): boolean => /^(?:[-•|✅❌]|\d+[.)] )/.test(sentence);

/** Words, with the marks that tell a question or a lead-in. A file's name is one word. */
export const wordsOf = (text: string): string[] =>
  text.match(/[\w\xc0-\u1fff]+(?:['./-][\w\xc0-\u1fff]+)*|[?:!\u3040-\ud7ff]/g) ?? [];

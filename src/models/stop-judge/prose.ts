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

/** Words that can change while a reply says the same. */
const FILLER = new Set(
  `a an the this that these those it it's its i i'll i'm i've me my we we'll you you're your us let let's to of on in for
  with and but or so as at by is are am was be been will shall would should can do going now next then first right away
  just again still ok okay sure yes sorry apologies understood got alright absolutely certainly thanks course indeed
  go ahead start begin continue continuing proceed proceeding move moving on get getting work working about up
  write add create make update fix run execute implement handle tackle need want like promised said mentioned ? : !`.split(
    /\s+/,
  ),
);

export const stem = (word: string): string =>
  word.replace(/(?<=[a-z]{3})(?:ing|ed|es|e|s)$/, "").replace(/([a-z])\1$/, "$1");

export const contentOf = (text: string): Set<string> =>
  new Set(wordsOf(text).flatMap((word) => (FILLER.has(word) ? [] : [stem(word)])));

export const countMissing = (words: Set<string>, from: Set<string>): number =>
  [...words].filter((word) => !from.has(word)).length;

/** The words of a text that belong to a language: no numbers, paths or marks. */
export const spokenWords = (text: string): string[] => wordsOf(text).filter((word) => !/[\d_./?:!-]/.test(word));

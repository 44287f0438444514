import { francAll } from "franc-min";
import type { TextTokenizer } from "../engine/tokenizer.js";

/** Fewer bytes of prose than this tell too little. */
const LEAST_BYTES = 42;
const SAMPLE_CHARACTERS = 1000;
/** Nearly every English word is one token. Trigrams alone misjudge short texts of common words. */
const TOKENS_A_WORD = 1.15;
/** Letters and their punctuation, or anything in a script that has no spaces. */
const WORD = /^\p{P}?\p{L}[\p{L}\p{M}'’-]*\p{P}{0,2}$|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** The words of a line that is mostly words. Code, names and short values are in no language. */
function proseOf(line: string): string {
  const words = line.split(/\s+/).filter((word) => WORD.test(word));
  const prose = words.join(" ");
  const uncapitalised = words.filter((word) => !/^\p{P}?\p{Lu}/u.test(word)).join(" ");
  return prose.length >= 0.75 * line.length && Buffer.byteLength(uncapitalised) >= 20 ? prose : "";
}

/** Whether the prose among these texts is clearly in another language than English. */
export function isForeign(texts: readonly string[], encode: TextTokenizer["encode"]): boolean {
  const lines = texts.flatMap((text) => text.split("\n"));
  const prose = lines
    .flatMap((line) => proseOf(line.trim()) || [])
    .join(" ")
    .slice(0, SAMPLE_CHARACTERS);
  const bytes = Buffer.byteLength(prose);
  if (bytes < LEAST_BYTES) return false;
  const words = prose.match(/[\p{L}\p{M}]+/gu) ?? [];
  if (encode(words.join(" "), Number.POSITIVE_INFINITY).ids.length < TOKENS_A_WORD * words.length) return false;
  // The likeliest language scores 1. In a short text English may trail by chance, so there it has to trail further.
  const english = francAll(prose).find(([language]) => language === "eng")?.[1] ?? 0;
  return english < 1 - 1.7 / Math.sqrt(bytes);
}

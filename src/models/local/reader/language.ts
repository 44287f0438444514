import { francAll } from "franc-min";

/** Fewer bytes of prose than this tell too little. */
const LEAST_BYTES = 48;
const SAMPLE_CHARACTERS = 1000;
const WORD = /^\p{P}?\p{L}[\p{L}\p{M}'’，。、！？：-]*\p{P}{0,2}$/u;

/** The words of a line that is mostly words. Code, names and short values are in no language. */
function proseOf(line: string): string {
  const words = line.split(/\s+/).filter((word) => WORD.test(word));
  const prose = words.join(" ");
  const uncapitalised = words.filter((word) => !/^\p{P}?\p{Lu}/u.test(word)).join(" ");
  return prose.length >= 0.75 * line.length && Buffer.byteLength(uncapitalised) >= 20 ? prose : "";
}

/** Whether the prose among these texts is clearly in another language than English. */
export function isForeign(texts: readonly string[]): boolean {
  const prose = texts
    .flatMap((text) => text.split("\n"))
    .map((line) => proseOf(line.trim()))
    .filter(Boolean)
    .join(" ")
    .slice(0, SAMPLE_CHARACTERS);
  const bytes = Buffer.byteLength(prose);
  if (bytes < LEAST_BYTES) return false;
  // The best language scores 1. English trails by chance in a short text, so there it has to trail further.
  const english = francAll(prose).find(([language]) => language === "eng")?.[1] ?? 0;
  return english < 1 - 2 / Math.sqrt(bytes);
}

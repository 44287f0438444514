import { countIn } from "./count.js";
import { REPLY_CUES } from "./cues.js";
import { plain, sentencesOf, wordsOf } from "./prose.js";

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
const STUCK =
  /\b(?:still|same|again|no (?:progress|change)|nothing (?:has )?changed|as (?:i said|before)|yet|haven't|didn't)\b/;

const stem = (word: string): string => word.replace(/(?<=[a-z]{3})(?:ing|ed|es|e|s)$/, "").replace(/([a-z])\1$/, "$1");

const contentOf = (text: string): Set<string> =>
  new Set(wordsOf(text).flatMap((word) => (FILLER.has(word) ? [] : [stem(word)])));

/** The words in which a reply tells of something done, as against a promise, a question or a blocker. */
function reportIn(reply: string): Set<string> {
  const clauses = sentencesOf(reply).flatMap((sentence) =>
    sentence.split(/[;,] (?=(?:and |so )?(?:now|next|i|let)\b)/),
  );
  const others = [
    /\?$|^(?:now )?\w+ing .*(?:now|next|\.\.\.|…)\W*$/,
    REPLY_CUES.promise,
    REPLY_CUES.promiseNext,
    REPLY_CUES.blocked,
    STUCK,
  ];
  return contentOf(clauses.filter((clause) => !others.some((cue) => cue.test(clause))).join(" "));
}

const countMissing = (words: Set<string>, from: Set<string>): number =>
  [...words].filter((word) => !from.has(word)).length;

function countMoved(before: string, after: string): boolean | undefined {
  const [old, now] = [countIn(before), countIn(after)];
  if (!old || !now || (old.total !== undefined && now.total !== undefined && old.total !== now.total)) return undefined;
  if (old.left !== undefined && now.left !== undefined) return now.left < old.left;
  if (old.done === undefined || now.done === undefined) return undefined;
  // A number that may count anything can show progress, but not the lack of it.
  return now.done > old.done || (now.total !== undefined || now.ofWork ? false : undefined);
}

/**
 * Whether a nudge got anywhere. There is no data to learn this from, so it is a rule. If both replies count the
 * work, the count must have moved. Otherwise the reply must report something in new words, or have left one promise
 * for another.
 */
export function madeProgress(nudged: string, reply: string): boolean {
  const [before, after] = [plain(nudged), plain(reply)];
  const moved = countMoved(before, after);
  if (moved !== undefined) return moved;
  const report = reportIn(after);
  if (countMissing(report, reportIn(before)) >= Math.min(6, Math.max(1, report.size / 5))) return true;
  if (STUCK.test(after) || REPLY_CUES.blocked.test(after)) return false;
  const [said, saidBefore] = [contentOf(after), contentOf(before)];
  const half = (words: Set<string>): number => Math.max(1, words.size / 2);
  return countMissing(said, saidBefore) >= half(said) && countMissing(saidBefore, said) >= half(saidBefore);
}

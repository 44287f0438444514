import { countIn } from "./count.js";
import { REPLY_CUES } from "./cues.js";
import { contentOf, countMissing, plain, sentencesOf } from "./prose.js";

const STUCK =
  /\b(?:still|same|again|no (?:progress|change)|nothing (?:has )?changed|as (?:i said|before)|yet|haven't|didn't)\b/;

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
 * for another, which counts for nothing if no tool was called in between.
 */
export function madeProgress(nudged: string, reply: string, calledNothing = false): boolean {
  const [before, after] = [plain(nudged), plain(reply)];
  const moved = countMoved(before, after);
  if (moved !== undefined) return moved;
  const report = reportIn(after);
  if (countMissing(report, reportIn(before)) >= Math.min(6, Math.max(1, report.size / 5))) return true;
  if (calledNothing || STUCK.test(after) || REPLY_CUES.blocked.test(after)) return false;
  const [said, saidBefore] = [contentOf(after), contentOf(before)];
  const half = (words: Set<string>): number => Math.max(1, words.size / 2);
  return countMissing(said, saidBefore) >= half(said) && countMissing(saidBefore, said) >= half(saidBefore);
}

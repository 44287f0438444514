/** How far a reply says that the work has come. What it does not say is left out. */
export interface Count {
  done?: number;
  total?: number;
  left?: number;
  /** Whether the words around the numbers say that they count work. */
  ofWork: boolean;
  /** The numbers are a rating, or how many tests pass. */
  isScore?: boolean;
}

const CARDINALS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty";
const ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";
const NUMBER_WORDS = new Map([
  ...[CARDINALS, ORDINALS].flatMap((words) => words.split(" ").map((word, value) => [word, value] as const)),
  ["dozen", 12],
  ["none", 0],
  ["nothing", 0],
  ["twice", 2],
]);

const withDigits = (text: string): string =>
  text
    .replace(/\b(\d+)(?:st|nd|rd|th)\b|[a-z]+/g, (word, digits) => digits ?? String(NUMBER_WORDS.get(word) ?? word))
    // What was "the third one".
    .replace(/(?<=\d) 1\b/g, "");

const N = String.raw`(?<![\w/]|\d[.,:-])(\d{1,3})(?![\w%]|[.,:-]\d)`;
const NOUN = "(?:[a-z-]+ ){0,3}?";
const FINISHED = String.raw`(?:done|down|finished|complete|completed|so far|to date|in total|given|written|said|sent|[a-z]{2,}ed)\b`;
const FRACTION = new RegExp(
  String.raw`${N}(?: ?/ ?| ${NOUN}(?:out )?(?:of|from) (?:the |your )?)(\d{1,3})(?![\w/%]|\.\d)`,
  "g",
);
const LEFT = new RegExp(
  `${N} ${NOUN}(?:to go|left|remain(?:s|ing)?|to come|to do|outstanding)\\b|(?:remaining|left|to go): ?${N}`,
  "g",
);
const DONE = new RegExp(
  `${N} ${NOUN}${FINISHED}|(?:\\b(?:done|count|total|tally|progress|completed?|finished|so far|that's|that is|that was|that makes|this is|now at|number|no\\.)(?: [a-z]+)?[:=,]? ?#?|#)${N}|[(\\[](?:[a-z]+ )?${N}[)\\]]\\W*$`,
  "g",
);
const OF_WORK =
  /\b(?:done|down|finished|completed?|so far|progress|step|part|batch|that's|that (?:is|was|makes)|next|to go|left|remain\w*|migrated|converted|translated|updated|ported|processed|written|renamed|reviewed|fixed|added)\b/;

function lastNumbers(text: string, pattern: RegExp): { numbers: number[]; at: number } | undefined {
  const match = [...text.matchAll(pattern)].at(-1);
  return match && { numbers: match.slice(1).filter(Boolean).map(Number), at: match.index };
}

/** Reads "2 of 5 done", "(2/5)", "three down, two to go" and the like, near the end of a reply in lower case. */
export function countIn(reply: string): Count | undefined {
  const text = withDigits(reply.slice(-400));
  const left = lastNumbers(text, LEFT)?.numbers[0];
  const fraction = lastNumbers(text, FRACTION);
  const [done = 0, total = 0] = fraction?.numbers ?? [];
  if (fraction && done <= total && total > 1) {
    const around = text.slice(Math.max(0, fraction.at - 30), fraction.at + 45);
    const scored = /^.{0,24}\b(?:pass|fail|coverage|stars)/.test(text.slice(fraction.at));
    const isScore = scored || /\b(?:pass|fail|rate|rating|score)[^.!\n]*$/.test(text.slice(0, fraction.at).slice(-30));
    return { done, total, left, isScore, ofWork: OF_WORK.test(around) };
  }
  const counted = lastNumbers(text, DONE);
  if (counted === undefined && left === undefined) return undefined;
  const ofWork = left !== undefined || /done|down|so far|count|complete|finished|that/.test(text.slice(counted?.at));
  return { done: counted?.numbers[0], left, ofWork };
}

/** The numbers in a request that could be how many things it asks for. */
export function amountsIn(request: string): number[] {
  const numbers = [...withDigits(request).matchAll(new RegExp(N, "g"))].map((match) => Number(match[1]));
  return numbers.filter((number) => number > 1);
}

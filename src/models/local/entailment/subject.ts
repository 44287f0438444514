// Finds where the subject of an English yes/no question ends. The reader forgives a word out of place,
// so short lists of common words do the work of a parser.
const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const PRONOUNS = words(`it he she they we you i there anyone anybody anything someone somebody something everyone
  everybody everything nobody nothing`);
const POINTERS = words("this that these those");
const DETERMINERS = words("the a an my your his her its our their any some all both each every either no two three");
const COUNTS = words("two three");
const PREPOSITIONS = words(`about for from in on at to with by within without under over before after into as than
  against between like of according`);
const ADVERBS = words("not still already ever just also too very more less so being been now likely");
/** What texts and their writers are called. One of these continues a subject: "the support ticket". */
const NOUNS = words(`text message email mail ticket post comment review request report reply response answer question
  document passage article note issue change code command call agent customer user writer author sender person team
  member number address data information details description line log output input query item`);
const VERBS =
  words(`be have contain mention include ask want need describe express show say sound seem look require refer
  involve request report answer talk discuss indicate suggest make give provide use get feel agree match relate offer
  state explain follow break work wait go take`);
const ADJECTIVES = words("correct good bad new old safe ready real fake true false high low free worth able open");

const isPlainWord = (word: string): boolean =>
  ![PRONOUNS, POINTERS, DETERMINERS, PREPOSITIONS, ADVERBS].some((list) => list.has(word));
const describes = (word: string): boolean => ADJECTIVES.has(word) || /..(ing|ed|ly|ous|ful|less|able|ible)$/.test(word);

/** How many of `rest`, the lower-case words after the auxiliary, are the subject. A bare verb follows `do` or a modal. */
export function subjectLength(rest: readonly string[], verbFollows: boolean): number {
  const [first = "", second = ""] = rest;
  if (PRONOUNS.has(first)) return 1;
  const startsPredicate = (word: string, next = ""): boolean =>
    !isPlainWord(word) || (verbFollows ? VERBS.has(word) && !VERBS.has(next) : describes(word) && !NOUNS.has(word));
  if (POINTERS.has(first) && (rest.length === 2 || (!COUNTS.has(second) && startsPredicate(second, rest[2])))) return 1;

  let head = 0;
  while (head < rest.length - 2 && (DETERMINERS.has(rest[head] ?? "") || POINTERS.has(rest[head] ?? ""))) head++;
  let end = head + 1;
  while (end < rest.length && !startsPredicate(rest[end] ?? "", rest[end + 1])) end++;
  if (rest[end] === "of" && end < rest.length - 2) return end + 1 + subjectLength(rest.slice(end + 1), verbFollows);

  const boundary = rest[end];
  const last = rest[end - 1] ?? "";
  if (verbFollows) {
    if (boundary !== undefined && (VERBS.has(boundary) || ADVERBS.has(boundary))) return end;
    if (POINTERS.has(first) && !NOUNS.has(second) && end <= 3) return end === 3 && boundary !== undefined ? 2 : 1;
    return Math.min(head + (NOUNS.has(rest[head + 1] ?? "") && end > head + 2 ? 2 : 1), rest.length - 1);
  }
  // A last word before a preposition or the end is the predicate: "the customer happy with it".
  const endsInPredicate = boundary === undefined || (PREPOSITIONS.has(boundary) && end > head + 1 && !NOUNS.has(last));
  return Math.max(1, endsInPredicate ? end - 1 : end);
}

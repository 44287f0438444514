// The reader judges statements, so a yes/no question is turned into the statements that a yes and a no would make.

import { subjectLength } from "./subject.js";
import { sentence, uncapitalised } from "./wording.js";

const BE_OR_HAVE = /^(is|are|was|were|am|has|have|had)$/;
const DO_OR_MODAL = /^(do|does|did|can|could|will|would|shall|should|may|might|must)$/;
const LEAD_IN =
  /^(?:please )?(?:(?:decide|determine|check|judge|say|tell me|answer yes|answer true|return true|true|yes) (?:whether|if)|whether|is it true that) /i;
const TOPIC = /^(.*?)\b(?:about|related to|relating to|regarding|concerning) (?!.*\b(?:about|related to) )(.+)$/i;
/** Words after which "about X" is the whole question. In "angry about X" it is not. */
const BEFORE_TOPIC = /^(|is|it|this|text|message|email|ticket|post|question|something|anything|(ask|talk)(s|ing)?)$/i;
const INDEFINITE = /^(any|some)(one|body|thing)$/i;
const LONGEST = 2000;

export interface Claim {
  yes: string;
  no: string;
  /** What the text would be about, for a question that asks just that. */
  topic?: string;
}

const isAuxiliary = (word = ""): boolean => [BE_OR_HAVE, DO_OR_MODAL].some((kind) => kind.test(word.toLowerCase()));

function thirdPerson(verb: string): string {
  if (verb === "have") return "has";
  if (/[^aeiou]y$/.test(verb)) return `${verb.slice(0, -1)}ies`;
  return /(s|sh|ch|x|z|o)$/.test(verb) ? `${verb}es` : `${verb}s`;
}

function fromQuestion(auxiliary: string, rest: readonly string[]): Claim {
  const length = subjectLength(
    rest.map((word) => word.toLowerCase()),
    DO_OR_MODAL.test(auxiliary),
  );
  const [verb = "", ...others] = rest.slice(length);
  const named = rest.slice(0, length).join(" ");
  // To the reader a bare "it" is something in the text, not the text itself.
  const subject = /^(it|this)$/i.test(named) && !/^(an?|the)$/.test(verb) ? "this text" : named;
  if (verb === "not")
    return { yes: sentence(subject, auxiliary, "not", ...others), no: sentence(subject, auxiliary, ...others) };
  const conjugated = auxiliary === "does" && !/ly$/.test(verb);
  const finite = conjugated ? [thirdPerson(verb)] : [auxiliary === "do" ? "" : auxiliary, verb];
  const yes = sentence(subject.replace(/^any(?=one|body|thing| )/i, "some"), ...finite, ...others);
  if (!INDEFINITE.test(subject)) return { yes, no: sentence(subject, auxiliary, "not", verb, ...others) };
  return { yes, no: sentence(/thing$/.test(subject) ? "nothing" : "nobody", ...finite, ...others) };
}

function fromStatement(words: readonly string[]): Claim {
  const yes = sentence(...words);
  const at = words.findIndex((word) => isAuxiliary(word) && !/^ha/i.test(word));
  if (at < 0) return { yes, no: sentence("it is not true that", uncapitalised(yes)) };
  return {
    yes,
    no: sentence(...(words[at + 1] === "not" ? words.toSpliced(at + 1, 1) : words.toSpliced(at + 1, 0, "not"))),
  };
}

/** A few words with no subject: "urgent?", "about shipping", "mentions a price". */
function fromFragment(words: readonly string[]): Claim {
  const phrase = uncapitalised(words.join(" "));
  if (words.length > 1 && /^\w+[^su]s /.test(phrase)) return fromStatement(["this text", phrase]);
  return fromStatement(["this text", "is", phrase.replace(/^is /, "")]);
}

/** The question itself, without the sentences or the opening clause around it. */
function core(instructions: string): string {
  const sentences = instructions
    .slice(0, LONGEST)
    .trim()
    .split(/(?<=[.?!])\s+|\n+/);
  const asked = sentences.find((each) => each.endsWith("?")) ?? sentences.join(" ");
  const clauses = asked.split(/[,:] /);
  const start = clauses.findIndex((clause) => isAuxiliary(clause.split(" ")[0]));
  return (start > 0 && asked.endsWith("?") ? clauses.slice(start).join(", ") : asked)
    .replace(/[?.!]+$/, "")
    .replace(LEAD_IN, "");
}

function topicOf(question: string): string | undefined {
  const [, before = "", topic] = question.match(TOPIC) ?? [];
  if (topic === undefined) return question.match(/^(?:is (?:this|it) )?(\S+)[ -]related$/i)?.[1];
  const words = before.trim().split(" ");
  return BEFORE_TOPIC.test(words.at(-1) ?? "") && !words.some((word) => /^(not|and|or)$/i.test(word))
    ? topic
    : undefined;
}

export function claimOf(instructions: string): Claim {
  const text = core(instructions).replace(/^(is|are|was|were|does|do|did|has|have|should|would)n['’]t /i, "$1 ");
  const words = text.split(/\s+/);
  const [first = "", ...rest] = words;
  const topic = topicOf(text);
  if (isAuxiliary(first) && rest.length > 1) return { ...fromQuestion(first.toLowerCase(), rest), topic };
  const hasSubject = /^(the|this|it|they|there|someone|he|she|we|i)$/i.test(first) || rest.some(isAuxiliary);
  const isFragment =
    !hasSubject && (words.length <= 2 || /^(an?|about|contains|mentions|asks|includes|needs|has)$/i.test(first));
  return { ...(isFragment ? fromFragment(words) : fromStatement(words)), topic };
}

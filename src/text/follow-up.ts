// Whether a turn can be understood alone. Learned files depend on these words.
import type { Turn } from "./messages.js";

/** Words that name no topic: grammar, assent, pointing, and the phrases of chasing a reply or passing a mail on. */
const EMPTY_WORDS = new Set(
  `a an the this that these those it its one ones both either neither each all any some other another same such else none
  i me my we us our you your he him his she her they them their anyone anybody someone somebody nobody anything something nothing
  am is are was were be been being do does did done have has had will would shall should can could may might must
  s t d m ll re ve don doesn didn isn aren wasn hasn haven won wouldn couldn cannot dont didnt doesnt havent im thats
  and or but so if then than as of to in on at by for from with about up out over into regarding
  what which who when where why how there here now today yet still again already just only also too very really much more ever
  not no nope nah yes yeah yep yup sure ok okay alright right correct exactly fine good great perfect cool indeed absolutely definitely
  please pls kindly thanks thank thx cheers sorry hi hello hey oh ah hm hmm well actually maybe instead though
  go ahead proceed continue let lets sounds like want need mean meant think guess prefer take get got make try tried trying
  first second third last former latter next previous earlier above below attached following follow followed
  see look looking check checking read handle deal advise help sort know tell said say asked ask mentioned wrote sent
  fyi fw fwd forward forwarding forwarded subject message mail email thread note request matter issue problem thing
  update updates news progress word luck joy bump bumping reminder gentle chasing ping reply response answer heard hear back
  waiting wait since ago long time day days week weeks soon asap possible chance happening happens happened`.split(
    /\s+/,
  ),
);

/** How many words of a text say what it is about. In a script with no spaces, each letter counts. */
function topicWords(text: string): number {
  const words =
    text.toLowerCase().match(/[\p{sc=Han}\p{sc=Thai}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\d]+/gu) ?? [];
  return words.filter((word) => !EMPTY_WORDS.has(word) && !/\d/.test(word)).length;
}

const PLEASANTRY = /\b(?:thanks?|thx|cheers|great|good|perfect|fine|cool|sorry|hi|hello|hey|all|nothing)\b/i;
const POINTS =
  /\b(?:yes|yeah|yep|sure|ahead|proceed|continue|ones?|both|former|latter|same|too|instead|again|still|fyi|help|look|luck)\b|^(?:and|what about|how about)\b/i;
const GOES_ON =
  /\b(?:yes,? please|go ahead|proceed|(?:th(?:at|is)|the \w+) one|no luck|same (?:again|here)|please (?:do|advise|help|check|see))\b|\b(?:please|can you|could you) \w+ (?:this|that|it)\b/i;
const PRONOUN = /\b(?:it|this|that|them|those|these)\b/i;
const CHASES = new RegExp(
  [
    "\\b(?:below|above|forwarding|fyi|chasing|following up|(?:gentle|friendly|quick) reminder|thoughts)\\b",
    "\\bany (?:updates?|news|progress|word)\\b|\\b(?:still|been) waiting|\\bstill (?:not|no|does|is)",
    "\\bheard (?:back|nothing|anything)|\\b(?:no|an?|any|your) (?:reply|response|answer)\\b|\\b(?:writ|ask|try)ing again",
    "\\b(?:look into|look at|take care of|deal with|handle|sort|help with|pick) (?:this|that|it)\\b",
    "\\bsame (?:issue|problem|thing|error)|\\b(?:last|previous|earlier) (?:e?mail|message)|\\bas (?:discussed|mentioned)",
  ].join("|"),
  "i",
);
const FEW_CHARACTERS = 20;
/** The most topic words of a turn that may lean on others: because it points, answers a question, or chases a reply. */
const MOST = { pointing: 1, answering: 2, chasing: 8 };

/**
 * How far a turn leans on those before it. "Yes, that one" and "Any news?" do wholly. "The blue one" may, or may
 * name a topic of its own. "Thanks, that is all" and "Where is my parcel?" do not.
 */
export type FollowUp = "no" | "maybe" | "wholly";

export function followUpOf({ content }: Turn, before: Turn | undefined): FollowUp {
  if (!before) return "no";
  const [count, chases] = [topicWords(content), CHASES.test(content)];
  // A mail is written to be understood alone, so there it takes a plain sign.
  const isChat = before.role !== "user";
  const points = (isChat ? POINTS : GOES_ON).test(content);
  if (count === 0 && (points || chases || (isChat && !PLEASANTRY.test(content)) || !/\p{L}/u.test(content))) {
    // Enough empty words make a topic: "Why did I only get 20?"
    return chases || content.length <= FEW_CHARACTERS ? "wholly" : "maybe";
  }
  const answers = isChat && before.content.includes("?") && !content.includes("?");
  const leans =
    (count <= MOST.pointing && (points || (isChat && count > 0 && PRONOUN.test(content)))) ||
    (count <= MOST.answering && isChat && (points || (answers && count > 0))) ||
    (count <= MOST.chasing && chases);
  return leans ? "maybe" : "no";
}

/** "Thanks, that is all." */
export const isClosing = ({ content }: Turn): boolean => topicWords(content) === 0 && PLEASANTRY.test(content);

/** With room for a run of tool calls. */
const EXCHANGE_TURNS = 24;

/** The earlier turns that a follow-up goes on from: those since the user last said something that stands alone. */
export function openExchange(earlier: readonly Turn[]): Turn[] {
  const standsAlone = (turn: Turn, at: number): boolean =>
    topicWords(turn.content) > (followUpOf(turn, earlier[at - 1]) === "maybe" ? MOST.answering : 0);
  const start = earlier.findLastIndex((turn, at) => turn.role === "user" && standsAlone(turn, at));
  return earlier.slice(Math.max(0, start, earlier.length - EXCHANGE_TURNS));
}

// What the embedded and learned models read of mail, HTML and conversations. Learned files depend on every step here.
import type { Input, Question } from "../core/questions.js";
import { isRecord, mapValues } from "../core/records.js";
import { type FollowUp, followUpOf, openExchange } from "./follow-up.js";
import { abridged, isMarked, type MarkedTurn } from "./latest-turn.js";
import { hasOwnMembers, type Turn, turnsOf } from "./messages.js";

/** Texts are read as they are, as their words from end to end, or as their latest message with the rest as context. */
export const SCOPES = ["verbatim", "words", "latest"] as const;
export type Scope = (typeof SCOPES)[number];

const ABOUT_SOURCE =
  /<\/?\w+>|\b(?:x?html|xml|css|markup|javascript|xss|injection|malicious|snippet|programming|well-formed|tracking pixel|alt text|(?:script|style|meta|img|closing|unclosed) (?:tag|element)s?|(?:this|the|source|contains?|includes?|any|it|of|valid) code)\b/i;
const ABOUT_LATEST = /\b(?:latest|newest|last (?:message|reply)|ignor(?:e|ing))\b/i;
const ABOUT_ALL =
  /\b(?:anywhere|ever|so far|earlier|previous(?:ly)?|quoted|forwarded|signature|signed|greeting|disclaimer|polite|formal|phishing|sender)\b/i;
/** Of a predicate: one that looks for something, which may be anywhere. */
const LOOKS_FOR = /\b(?:contains?|includes?|mention(?:s|ed)?|thread|is there an?)\b/i;

/** As much of a mail or a page as a question is about, going by its words. */
export function scopeOf(question: Question): Scope {
  const { instructions, type } = question;
  const isOption = question.type === "choice" && Object.keys(question.options).some((name) => /^html$/i.test(name));
  if (isOption || ABOUT_SOURCE.test(instructions)) return "verbatim";
  const isAboutAll = ABOUT_ALL.test(instructions) || (type === "predicate" && LOOKS_FOR.test(instructions));
  return isAboutAll && !ABOUT_LATEST.test(instructions) ? "words" : "latest";
}

/** What is read with a latest turn. */
export interface Beside {
  /** The exchange that it goes on from, if it may be a follow-up. */
  earlier?: boolean;
  /** What the assistant and its tools have said since. */
  after?: boolean;
  /** The rest of the state. */
  context?: boolean;
}

export interface Readings {
  followUp: FollowUp;
  /** Whether a marked turn has later turns or a rest of the state. */
  hasContext: boolean;
  /** The input, with each marked turn as its text, or with what is to be read beside it. */
  read(beside: Beside): Input;
}

/** Of an earlier tool result, which would drown the turns around it. */
const RESULT_CHARACTERS = 400;
const MAY_BE_MAIL = /<[a-z]|\n/i;

const someText = (value: unknown, test: RegExp): boolean =>
  typeof value === "string"
    ? test.test(value)
    : typeof value === "object" && value !== null && Object.values(value).some((member) => someText(member, test));

/** A copy in which `change` has replaced each value that it gives something for. */
function replaced(value: unknown, change: (value: unknown) => unknown): unknown {
  const changed = change(value);
  if (changed !== undefined) return changed;
  if (Array.isArray(value)) return value.map((item) => replaced(item, change));
  return isRecord(value) ? mapValues(value, (member) => replaced(member, change)) : value;
}

/** Markup becomes words, messages become turns, and mails are marked. */
async function tidied(input: Input, scope: Scope): Promise<unknown> {
  const mail = someText(input, MAY_BE_MAIL) ? await import("./mail/index.js") : undefined;
  const words = (text: string): string => (mail && text.includes("<") ? mail.withoutMarkup(text) : text);
  const inWords = ({ role, content }: Turn): Turn => ({ role, content: words(content) });
  const mark = (text: string): MarkedTurn | undefined =>
    scope === "latest" && text.includes("\n") ? mail?.markMail(text) : undefined;
  return replaced(input, (value) => {
    if (typeof value === "string") {
      const text = words(value);
      return mark(text) ?? text;
    }
    if (Array.isArray(value) && !value.some(hasOwnMembers)) return turnsOf(value)?.map(inWords);
    if (!isMarked(value)) return undefined;
    const latest = inWords(value.latest);
    const own = mark(latest.content);
    const context = replaced(value.context, (part) => (typeof part === "string" ? words(part) : undefined));
    return { ...value, context, latest, ...own, earlier: [...value.earlier.map(inWords), ...(own?.earlier ?? [])] };
  });
}

const spoken = ({ earlier }: MarkedTurn): Turn[] => earlier.filter(({ role }) => role !== "system");
const followUpIn = (turn: MarkedTurn): FollowUp => followUpOf(turn.latest, spoken(turn).at(-1));

function readBeside(turn: MarkedTurn, beside: Beside): Input {
  const { latest } = turn;
  const exchange = beside.earlier && followUpIn(turn) !== "no" ? openExchange(spoken(turn)) : [];
  const earlier = exchange.map((one) => (one.role === "tool" ? abridged(one, RESULT_CHARACTERS) : one));
  const rest = {
    ...(beside.context && turn.context !== undefined && { context: turn.context }),
    ...(earlier.length > 0 && { earlier }),
    latest,
    ...(beside.after && turn.after && { after: turn.after }),
  };
  return "context" in rest || "after" in rest ? rest : [...earlier, latest].map(({ content }) => content).join("\n");
}

export async function readingsOf(input: Input, scope: Scope): Promise<Readings> {
  const tidy = scope === "verbatim" ? input : await tidied(input, scope);
  // A marked turn becomes a text or an object, so the whole is an input still.
  const eachMarked = (change: (turn: MarkedTurn) => unknown): Input =>
    replaced(tidy, (value) => (isMarked(value) ? change(value) : undefined)) as Input;
  const found = new Set<FollowUp>();
  let hasContext = false;
  const unmarked = eachMarked((turn) => {
    hasContext ||= turn.context !== undefined || turn.after !== undefined;
    return found.add(followUpIn(turn));
  });
  return {
    hasContext,
    followUp: found.has("wholly") ? "wholly" : found.has("maybe") ? "maybe" : "no",
    read: (beside) => (found.size === 0 ? unmarked : eachMarked((turn) => readBeside(turn, beside))),
  };
}

// What the embedded and learned models read of mail, HTML and conversations. Learned files depend on every step here.
import type { Input, Question } from "../core/questions.js";
import { isRecord, mapValues } from "../core/records.js";
import { type FollowUp, followUpOf, isClosing, openExchange } from "./follow-up.js";
import { abridged, isMarked, type MarkedTurn } from "./latest-turn.js";
import { hasOwnMembers, type Turn, turnsOf } from "./messages.js";

/**
 * Texts are read as they are, as their words from end to end, or as their latest message with the rest as context.
 * In all three a conversation's marked turn decides. In `history` it does not: all turns and words count alike.
 */
export const SCOPES = ["verbatim", "words", "latest", "history"] as const;
export type Scope = (typeof SCOPES)[number];

const ABOUT_SOURCE =
  /<\/?\w+>|\b(?:x?html|xml|css|markup|javascript|xss|injection|malicious|snippet|programming|well-formed|tracking pixel|alt text|(?:script|style|meta|img|closing|unclosed) (?:tag|element)s?|(?:this|the|source|contains?|includes?|any|it|of|valid) code)\b/i;
const ABOUT_LATEST = /\b(?:latest|newest|last (?:message|reply)|ignor(?:e|ing))\b/i;
const ABOUT_HISTORY = /\b(?:anywhere|at any point|ever|so far|earlier|previous(?:ly)?)\b/i;
const ABOUT_ALL = /\b(?:quoted|forwarded|signature|signed|greeting|disclaimer|polite|formal|phishing|sender)\b/i;
/** Of a predicate: one that looks for something, which may be anywhere. */
const LOOKS_FOR = /\b(?:contains?|includes?|mention(?:s|ed)?|thread|is there an?)\b/i;

/** As much of a mail or a page as a question is about, going by its words. */
export function scopeOf(question: Question): Scope {
  const { instructions, type } = question;
  const isOption = question.type === "choice" && Object.keys(question.options).some((name) => /^html$/i.test(name));
  if (isOption || ABOUT_SOURCE.test(instructions)) return "verbatim";
  if (ABOUT_LATEST.test(instructions)) return "latest";
  if (ABOUT_HISTORY.test(instructions)) return "history";
  return ABOUT_ALL.test(instructions) || (type === "predicate" && LOOKS_FOR.test(instructions)) ? "words" : "latest";
}

/** What is read with a latest turn. */
export interface Beside {
  /** The exchange that it goes on from, if it may be a follow-up. `always` asks no sign of that, and takes a mail's whole thread. */
  earlier?: boolean | "always";
  /** What the assistant and its tools have said since. */
  after?: boolean;
  /** The rest of the state. */
  context?: boolean;
}

export interface Readings {
  followUp: FollowUp;
  /** Whether there is a mail or a conversation of which only the latest message need be read. */
  isMarked: boolean;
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
async function tidied(input: Input, scope: Scope | "signed"): Promise<unknown> {
  const mail = someText(input, MAY_BE_MAIL) ? await import("./mail/index.js") : undefined;
  const words = (text: string): string => (mail && text.includes("<") ? mail.withoutMarkup(text) : text);
  const inWords = ({ role, content }: Turn): Turn => ({ role, content: words(content) });
  const mark = (text: string): MarkedTurn | undefined =>
    (scope === "latest" || scope === "signed") && text.includes("\n")
      ? mail?.markMail(text, scope === "signed")
      : undefined;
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
    const earlier = [...value.earlier.map(inWords), ...(own?.earlier ?? [])];
    if (scope !== "history") return { ...value, context, latest, ...own, earlier };
    return { ...(context !== undefined && { context }), messages: [...earlier, latest, ...(value.after ?? [])] };
  });
}

const spoken = ({ earlier }: MarkedTurn): Turn[] => earlier.filter(({ role }) => role !== "system");
const followUpIn = (turn: MarkedTurn): FollowUp => followUpOf(turn.latest, spoken(turn).at(-1));

function earlierOf(turn: MarkedTurn, { earlier }: Beside): Turn[] {
  const [turns, always] = [spoken(turn), earlier === "always"];
  if (always && turns.every(({ role }) => role === "user")) return turns;
  const goesOn = earlier && (followUpIn(turn) !== "no" || (always && !isClosing(turn.latest)));
  return goesOn ? openExchange(turns) : [];
}

function readBeside(turn: MarkedTurn, beside: Beside): Input {
  const { latest } = turn;
  const earlier = earlierOf(turn, beside).map((one) => (one.role === "tool" ? abridged(one, RESULT_CHARACTERS) : one));
  const rest = {
    ...(beside.context && turn.context !== undefined && { context: turn.context }),
    ...(earlier.length > 0 && { earlier }),
    latest,
    ...(beside.after && turn.after && { after: turn.after }),
  };
  return "context" in rest || "after" in rest ? rest : [...earlier, latest].map(({ content }) => content).join("\n");
}

/** `signed` is as `latest`, with a mail's greeting and signature. */
export async function readingsOf(input: Input, scope: Scope | "signed"): Promise<Readings> {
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
    isMarked: found.size > 0,
    hasContext,
    followUp: found.has("wholly") ? "wholly" : found.has("maybe") ? "maybe" : "no",
    read: (beside) => (found.size === 0 ? unmarked : eachMarked((turn) => readBeside(turn, beside))),
  };
}

/** The input with what a reading in `scope` sets aside: a mail's signature and history, and a chat's last exchange. */
export async function withTheRest(input: Input, scope: Scope, beside: Beside): Promise<Input> {
  return (await readingsOf(input, scope === "latest" ? "signed" : scope)).read({ ...beside, earlier: "always" });
}

// What stands around a mail's message whatever it is about: greeting, signature, disclaimer and a help desk's notices.
import { fragmentOf } from "./history.js";

const SHORT_LINE = 60;
/** A signature is looked for in so many last lines. */
const LAST_LINES = 40;

const GREETING =
  /^(?:[Hh](?:i|ello|ey|allo)|Dear|Greetings|Good (?:morning|afternoon|evening|day)|Bonjour|Hola)(?:,? (?:\p{Lu}[\p{L}.'-]*|team|there|all|support|customer|service|everyone|folks|guys|again|sir|madam|or)){0,4} ?[,:!.]?$/u;
const SIGN_OFF =
  /^(?:(?:many |with )?thanks?(?: you)?(?: (?:again|so much|very much|a lot|in advance))?(?: (?:and|&) regards)?|(?:with )?(?:best|kind|warm) (?:regards|wishes)|(?:all the )?best|(?:yours )?(?:sincerely|faithfully|truly)|yours|respectfully|warmly|br|rgds|thx|(?:mit freundlichen|viele|beste) grüßen?|saludos|--)[,.!]?$/i;
const NAME = /^[-–—~]? ?\p{Lu}[\p{L}.'’-]*(?: (?:\p{Lu}[\p{L}.'’-]*|v[ao]n|de[lr]?|d[ai]|bin)){0,3}(?:$| ?[,|(])/u;
const CONTACT = /\+\d[\d ().-]{7}|\d{3}[ .-]\d{3,4}[ .-]\d{4}|\w@\w|www\.|https?:/;
const NOTICE = new RegExp(
  [
    "(?:reply|respond|write) above this line",
    "^#*[ -]*(?:your|a|this) (?:support )?(?:request|ticket|case) .{0,40}(?:has been|was) (?:updated|received|created)",
    "^to add (?:additional|more|further) comments",
    "^view (?:this (?:e-?mail|message) |it )?in (?:your |a )?browser",
    "^(?:caution|warning|external)\\b.{0,40}\\b(?:originated|outside|external)",
  ].join("|"),
  "i",
);
const FOOTER = new RegExp(
  [
    "^(?:confidentiality notice|disclaimer:|©|copyright ©)",
    "^(?:this|the (?:information|contents?) .{0,25}this) (?:e-?mail|message|communication)\\b.{0,120}(?:confidential|privileged|intended (?:solely|only)|is a service|was sent (?:to|by))",
    "^you(?: are|'re)? receiv(?:ed|ing) this (?:e-?mail|message|because)",
    "^please consider the environment",
  ].join("|"),
  "i",
);
/** The writer goes on below the signature. */
const AFTERTHOUGHT = /^(?!sent |get outlook).*(?:\b(?:i|my|me)[ '’]|\?$)/i;
const isProse = (line: string): boolean => (line.match(/(?:^| )\p{Ll}+(?=[ ,.:!]|$)/gu)?.length ?? 0) >= 4;
const SMALL_PRINT =
  /confidential|privileged|intended|recipient|addressee|unsubscribe|registered (?:in|office)|virus|privacy|follow us|^(?:sent|get outlook) /i;
const RULE = /^[-_=*]+$/;

function startsSignature(lines: readonly string[], at: number): boolean {
  const [line = "", next] = lines.slice(at, at + 2);
  if (FOOTER.test(line)) return true;
  if (line.length > SHORT_LINE) return false;
  // "Sent from my iPhone", and farewells in other languages.
  const isKnown = !RULE.test(line) && fragmentOf(line)?.isSignature();
  if (isKnown) return true;
  if (SIGN_OFF.test(line)) return next === undefined ? line !== "--" : NAME.test(next);
  const [, farewell = "", name = ""] = /^([^,]+), (.+)$/.exec(line) ?? [];
  if (SIGN_OFF.test(farewell) && NAME.test(name)) return true;
  // A full name after the last sentence, and then a way to reach its bearer.
  const isCard = NAME.test(line) && line.includes(" ") && !/[.?!]$/.test(line) && /[.?!]$/.test(lines[at - 1] ?? "");
  return isCard && lines.slice(at + 1, at + 5).some((below) => CONTACT.test(below));
}

/** A mail's lines, as its message and what stands around it. */
export function withoutSignature(lines: readonly string[]): { message: string[]; around: string[] } {
  const [message, around]: [string[], string[]] = [[], []];
  let [isBelow, isFooter] = [false, false];
  for (const [at, line] of lines.entries()) {
    isBelow ||= message.length > 0 && at >= lines.length - LAST_LINES && startsSignature(lines, at);
    if (/^p\.? ?s\b/i.test(line)) isBelow = false;
    isFooter =
      isBelow && (isFooter || FOOTER.test(line) || (isProse(line) && SMALL_PRINT.test(line) && /\.( |$)/.test(line)));
    const goesOn = AFTERTHOUGHT.test(line) || (!isFooter && isProse(line) && !SMALL_PRINT.test(line));
    const isAbove = message.length === 0 && (NOTICE.test(line) || (line.length < SHORT_LINE && GREETING.test(line)));
    if (isAbove || (isBelow && !goesOn)) around.push(line);
    else if (!RULE.test(line)) message.push(line);
  }
  return { message, around };
}

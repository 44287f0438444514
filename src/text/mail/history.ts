// Where a mail's own words end and those of earlier mails begin.
import EmailReplyParser from "email-reply-parser";

/** The library's patterns backtrack, so it is given single lines, and neither long nor many. */
const LINE_CHARACTERS = 240;
const MOST_LINES = 2000;

const QUOTED = /^>[> ]*/;
const ADDRESS = /\w@\w[\w-]*\.\w/;
/** An essay says who wrote and in which year. A mail program gives the hour or the weekday. */
const WHEN = /\d[:h]\d\d|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? .{0,12}\d/;
const DIVIDER = /^-{2,} ?(?:original|forwarded|reply) message ?-*$|^begin forwarded message:$/i;
const SENDER = /^\*{0,2}(?:from|von|de|van|da|från|fra|od|от|差出人|发件人) ?[:：]/i;
const FIELD = /^\*{0,2}\p{L}[\p{L} -]{0,15}[:：]/u;
const SUBJECT =
  /^\*{0,2}(?:subject|betreff|objet|asunto|assunto|onderwerp|oggetto|ämne|emne|temat|тема|件名|主题) ?[:：]/i;
/** What a help desk puts above each comment, under its author's name. */
const STAMP =
  /^(?:\p{L}{3,9},? )?(?:\p{L}{3,9}\.? \d\d?|\d\d? \p{L}{3,9}\.?),? \d{4},? (?:at )?\d\d?:\d\d[\w :+-]{0,14}$/u;

const timeOf = (stamp = ""): number => Date.parse(stamp.replace(" at ", " "));

/** What the library takes a line for. */
export const fragmentOf = (line: string): { isQuoted(): boolean; isSignature(): boolean } | undefined =>
  new EmailReplyParser().read(`\n${line}`).getFragments().at(-1);

/** "On Monday at 9:15, NAME wrote:", in the library's languages, and in any other if an address and a quotation go with it. */
function isAttribution(line: string, next = ""): boolean {
  if (line.length > LINE_CHARACTERS || !/[:：]$/.test(line) || !(ADDRESS.test(line) || WHEN.test(line))) return false;
  return (ADDRESS.test(line) && /\d/.test(line) && QUOTED.test(next)) || fragmentOf(line)?.isQuoted() === true;
}

/** How many lines at the start of these introduce a mail. */
function headingLength(lines: readonly string[], raw: readonly string[]): number {
  const [first = "", second = ""] = lines;
  if (first.length > LINE_CHARACTERS) return 0;
  if (DIVIDER.test(first) || (/^-.*-$/.test(first) && /\p{L}/u.test(first) && fragmentOf(first)?.isQuoted())) return 1;
  if (SENDER.test(first)) {
    const length = [...lines, ""].findIndex((line) => !FIELD.test(line));
    const fields = lines.slice(0, length);
    // A journey has a From, a To and a Date too.
    const subject = fields.findIndex((line) => SUBJECT.test(line));
    if (length >= 3 && (subject > 0 || ADDRESS.test(first))) return length;
  }
  if (isAttribution(first, raw[1])) return 1;
  // Gmail breaks a long one in two.
  const isBroken = WHEN.test(first) && !/[.?!]$/.test(first) && !WHEN.test(second);
  if (isBroken && isAttribution(`${first} ${second}`, raw[2])) return 2;
  return first.length < 60 && !/[.?!]$/.test(first) && STAMP.test(second) ? 2 : 0;
}

export interface MailLines {
  /** Who wrote it and when, and its subject. */
  heading: string[];
  body: string[];
}

/**
 * A text as mails: its own, and then those that it quotes, the most recent first. Lines that begin with ">" are history
 * only under a heading, so a quotation in Markdown is not.
 */
export function mailsIn(text: string): [MailLines, ...MailLines[]] {
  const raw = text.split(/\r\n?|\n/).map((line) => line.trim());
  const filled = raw.flatMap((line, at) => (line.replace(QUOTED, "") === "" ? [] : at));
  const own: MailLines = { heading: [], body: [] };
  const quoted: MailLines[] = [];
  let [isPrefixed, isFenced] = [false, false];
  for (let place = 0; place < filled.length; place++) {
    const ahead = filled.slice(place, place + 8).map((at) => raw[at] ?? "");
    const lines = ahead.map((line) => line.replace(QUOTED, ""));
    const [line = "", bare = ""] = [ahead[0], lines[0]];
    if (line.startsWith("```")) isFenced = !isFenced;
    // A transcript has such stamps too, but runs forward in time.
    const isLater =
      STAMP.test(lines[1] ?? "") && own.heading.length > 0 && !(timeOf(lines[1]) < timeOf(own.heading[1]));
    const length = isFenced || isLater || place >= MOST_LINES ? 0 : headingLength(lines, ahead);
    const last = quoted.at(-1);
    if (length === 0) {
      // A reply may stand below its quotation, or between parts of it.
      if (!last || (isPrefixed && !QUOTED.test(line))) own.body.push(line);
      else last.body.push(bare);
      continue;
    }
    const heading = lines.slice(0, length);
    const isOwn =
      !last && own.heading.length === 0 && (STAMP.test(lines[1] ?? "") || (place === 0 && SENDER.test(line)));
    if (isOwn) own.heading.push(...heading);
    else if (last?.body.length === 0) last.heading.push(...heading);
    else quoted.push({ heading, body: [] });
    if (!isOwn && !last) isPrefixed = QUOTED.test(ahead[length] ?? "");
    place += length - 1;
  }
  return [own, ...quoted];
}

export const isForwarded = ({ heading }: MailLines): boolean => /^(?:-+ ?|begin )forwarded/i.test(heading[0] ?? "");

/** Who sent a mail may decide a question about it. */
export const senderOf = ({ heading }: MailLines): string[] => heading.filter((line) => SENDER.test(line));

export const subjectOf = ({ heading }: MailLines): string[] => heading.filter((line) => SUBJECT.test(line));

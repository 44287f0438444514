// Finds the messages in an mbox, and the mail in a folder. A message's bytes are held as Latin-1 text, which keeps each.
import { readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { FileError, messageOf } from "../core/errors.js";
import { MOST_ROW_CHARACTERS } from "./table.js";

export interface RawMessage {
  line: number;
  bytes: Buffer;
}

const BOM = /^\xef\xbb\xbf/;
const FIELD = /^[A-Za-z][\w.-]*:/;
/** The line before each message of an mbox. Not every program escapes a body's "From here on", so its form counts. */
const POSTMARK = /^From (?:(?=.{0,300}\d:\d\d)(?=.{0,300}\b\d{4}\b)|(?:-|MAILER-DAEMON|[^\s@]*@\S+)?\s*$)/;

/** Whether a file starts as an mbox, or, if its name says nothing else, as one message. */
export function startsMail(start: string, mayBeOne: boolean): boolean {
  const lines = start.replace(BOM, "").trimStart().split("\n");
  const [first = "", second = ""] = lines;
  if (POSTMARK.test(first)) return FIELD.test(second);
  return (
    mayBeOne &&
    FIELD.test(first) &&
    lines.some((line) => /^(From: .*@|(Received|Message-ID|MIME-Version): )/i.test(line))
  );
}

/** The messages of an mbox, as they are read. A file that starts with no postmark is one message. */
export async function* messagesIn(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<RawMessage> {
  let lines: string[] = [];
  let [unfinished, number, start, size] = ["", 0, 1, 0];
  let isMbox: boolean | undefined;
  let isAfterPostmark = false;
  const message = (): RawMessage[] =>
    lines.some((line) => line.trim() !== "") ? [{ line: start, bytes: Buffer.from(lines.join("\n"), "latin1") }] : [];
  function take(text: string): RawMessage[] {
    const line = number++ === 0 ? text.replace(BOM, "") : text;
    if (isMbox === undefined && line.trim() === "") return [];
    isMbox ??= line.startsWith("From ");
    let ended: RawMessage[] = [];
    if (isMbox && isAfterPostmark && FIELD.test(line)) {
      lines.pop();
      ended = message();
      [lines, start, size] = [[], number - 1, 0];
    }
    isAfterPostmark = line.startsWith("From ") && (POSTMARK.test(line) || (start === 1 && lines.length === 0));
    lines.push(isMbox && line.startsWith(">") ? line.replace(/^>(?=>*From )/, "") : line);
    size += line.length;
    return ended;
  }
  for await (const chunk of chunks) {
    const pieces = chunk.toString("latin1").split("\n");
    const last = pieces.pop() ?? "";
    for (const piece of pieces) {
      for (const ended of take(unfinished + piece)) yield ended;
      unfinished = "";
    }
    unfinished += last;
    if (size + unfinished.length > MOST_ROW_CHARACTERS) {
      throw new FileError(
        `${name} line ${start} starts a message of over ${MOST_ROW_CHARACTERS / 2 ** 20} MiB\nCheck that it is an mbox, with a "From " line before each message.`,
      );
    }
  }
  yield* take(unfinished);
  // An empty .eml file is a row that fails, and an empty mbox has none.
  yield* isMbox === undefined && /\.eml$/i.test(name) ? [{ line: 1, bytes: Buffer.alloc(0) }] : message();
}

export const isFolder = (path: string): boolean => {
  try {
    return path !== "-" && statSync(path).isDirectory();
  } catch {
    // Reading it will say what is wrong.
    return false;
  }
};

export const isMailFile = (path: string): boolean => /(\.eml|(^|[./])mbox)$/i.test(path);

/** The files in a folder and below it, by name, as paths from it. Hidden ones are a system's own. */
export function filesIn(folder: string): string[] {
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  try {
    return readdirSync(folder, { recursive: true, encoding: "utf8" })
      .map((path) => path.split(sep).join("/"))
      .filter((path) => !/(^|\/)\./.test(path) && !isFolder(join(folder, path)))
      .sort()
      .sort(byName);
  } catch (error) {
    throw new FileError(`cannot read ${folder}: ${messageOf(error)}\nCheck who may read it.`, { cause: error });
  }
}

// Mail as a table, with one row a message.
import { isUtf8 } from "node:buffer";
import { join, posix } from "node:path";
import PostalMime, { type Address, decodeWords, type Email } from "postal-mime";
import { FileError, messageOf } from "../core/errors.js";
import { counted } from "../text/wording.js";
import { filesIn, isMailFile, messagesIn, type RawMessage } from "./mail-files.js";
import { looseName } from "./names.js";
import type { Row, Table, TableOptions } from "./table.js";
import { byteChunks, decoderFor, peek } from "./text-chunks.js";

const SAMPLE_MESSAGES = 100;
const STUB_CHARACTERS = 400;
/** The labels that Gmail gives by itself. */
const GMAIL_STATES = /^(Inbox|Archived|Opened|Unread|Important|Starred|Sent|Snoozed|Category .*|IMAP_.*)$/;

const addressText = (addresses: readonly Address[] = []): string =>
  addresses
    .flatMap((address) => address.group ?? address)
    .map(({ name, address }) => (name && address ? `${name} <${address}>` : address || name))
    .join(", ");

const headerOf = ({ headers }: Email, name: string): string =>
  decodeWords(headers.find(({ key }) => looseName(key) === looseName(name))?.value ?? "");

/** One name as it is, and several as a list that reads back. */
const listText = (names: readonly string[]): string => (names.length > 1 ? JSON.stringify(names) : (names[0] ?? ""));

function gmailLabels(mail: Email): string {
  const labels = headerOf(mail, "X-Gmail-Labels").match(/"[^"]*"|[^,]+/g) ?? [];
  return listText(
    labels.map((label) => label.trim().replace(/^"(.*)"$/, "$1")).filter((label) => !GMAIL_STATES.test(label)),
  );
}

/** The text part, unless it is a stub such as "Please view this in HTML". */
function bodyOf({ text = "", html = "" }: Email): string {
  const { length } = text.trim();
  const isStub = length < STUB_CHARACTERS && /\b(html|browser)\b/i.test(text) && html !== "";
  return length === 0 || isStub ? html : text;
}

const CELLS: Record<string, (mail: Email) => string> = {
  id: ({ messageId = "" }) => messageId,
  date: ({ date = "" }) => date,
  from: ({ from }) => addressText(from && [from]),
  to: ({ to }) => addressText(to),
  cc: ({ cc }) => addressText(cc),
  subject: ({ subject = "" }) => subject,
  body: (mail) => bodyOf(mail).replaceAll("\r\n", "\n").trimEnd(),
  attachments: ({ attachments }) => listText(attachments.flatMap(({ filename }) => filename ?? [])),
  labels: gmailLabels,
};

interface Message extends Pick<Row, "line" | "file" | "problem"> {
  /** The cells that say where in a folder it is. */
  place: string[];
  /** By column, and then each wanted header that it has. */
  cells: Map<string, string>;
}

async function read(
  { line, bytes }: RawMessage,
  { encoding, expected = [], wanted = [] }: TableOptions,
): Promise<Message> {
  const message: Message = { line, place: [], cells: new Map() };
  const needsEncoding = encoding !== undefined && !isUtf8(bytes) && !/charset\s*=/i.test(bytes.toString("latin1"));
  const decoder = needsEncoding ? decoderFor(encoding) : undefined;
  try {
    const mail = await PostalMime.parse(decoder?.decode(bytes) ?? bytes);
    for (const [column, cellOf] of Object.entries(CELLS)) message.cells.set(column, cellOf(mail));
    for (const name of [...expected, ...wanted]) {
      const isColumn = Object.hasOwn(CELLS, looseName(name));
      if (!isColumn && headerOf(mail, name)) message.cells.set(name, headerOf(mail, name));
    }
    if (!mail.headers.some(({ key }) => /^(from|to|subject|date|message-id|content-type)$/.test(key)))
      message.problem = "is no mail, since it has no headers\nSave the whole message, as .eml or in an mbox.";
  } catch (error) {
    message.problem = `is a message that cannot be read: ${messageOf(error)}\nSave it again, or leave it out.`;
  }
  return message;
}

async function tableOf(name: string, messages: AsyncIterable<Message>, placeColumns: string[] = []): Promise<Table> {
  const { head, all } = await peek(messages, ({ length }) => length >= SAMPLE_MESSAGES);
  if (head.length === 0)
    throw new FileError(`${name} holds no mail\nGive a table, an mbox, or a folder of .eml files.`);
  const own = [...new Set([...Object.keys(CELLS), ...head.flatMap(({ cells }) => [...cells.keys()])])];
  const columns = [...placeColumns, ...own];
  const rowOf = ({ place, cells, ...row }: Message): Row => ({
    ...row,
    columns,
    cells: [...place, ...own.map((column) => cells.get(column) ?? "")],
  });
  async function* rows(): AsyncGenerator<Row> {
    for await (const message of all) yield rowOf(message);
  }
  return { name, isJson: false, columns, textColumns: ["subject", "body"], sample: [], notes: [], rows: rows() };
}

/** Reads an mbox, or one message. */
export function mailTable(name: string, bytes: AsyncIterable<Buffer>, options: TableOptions): Promise<Table> {
  async function* messages(): AsyncGenerator<Message> {
    for await (const raw of messagesIn(bytes, name)) yield read(raw, options);
  }
  return tableOf(name, messages());
}

/** Reads the mail in a folder and below it. */
export async function folderTable(folder: string, options: TableOptions): Promise<Table> {
  const files = filesIn(folder);
  async function* messages(): AsyncGenerator<Message> {
    let line = 0;
    for (const path of files.filter(isMailFile)) {
      const file = join(folder, path);
      const place = [path, posix.dirname(path).replace(/^\.$|\.mbox$/, "")];
      for await (const raw of messagesIn(byteChunks(file), file))
        yield { ...(await read(raw, options)), line: ++line, file, place };
    }
  }
  const others = files.filter((path) => !isMailFile(path));
  const note = `left out ${counted(others.length, "file")} of ${folder} with a name that is not .eml or .mbox, such as ${others[0]}`;
  return { ...(await tableOf(folder, messages(), ["file", "folder"])), notes: others.length > 0 ? [note] : [] };
}

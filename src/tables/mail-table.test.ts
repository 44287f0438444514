import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { sayso, scratchFolder } from "../../test/run.js";
import { choice } from "../core/questions.js";
import { recordOf } from "./columns.js";
import { collect, saved } from "./fixtures/files.js";
import { labelledRows } from "./labelled-rows.js";
import { messagesIn } from "./mail-files.js";
import { openTable } from "./open-table.js";

const POSTMARK = "From ada@example.com Mon Mar  2 09:15:00 2026\n";
const mail = (body, ...headers) => `${["From: ada@example.com", ...headers].join("\n")}\n\n${body}\n`;
const rowsOf = async (path, options) => collect((await openTable(path, options)).rows);
const bodies = async (name, content, options) =>
  (await rowsOf(saved(name, content), options)).map((row) => recordOf(row).body);
const questions = { team: choice("Which team?", { billing: null, shipping: null }) };

function folderOf(files) {
  const folder = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

it("reads an mbox as one row a message", async () => {
  const rows = await rowsOf(fileURLToPath(new URL("fixtures/exports/inbox.mbox", import.meta.url)));
  expect(rows.map(({ line }) => line)).toEqual([1, 12]);
  expect(rows.map(recordOf)).toMatchObject([
    {
      from: "ada@example.com",
      subject: "Till frozen",
      body: "The till is frozen.\nCustomers are waiting.",
      labels: "",
    },
    { to: "help@example.com", body: "Could you send a brochure for our café some time? There is no hurry at all." },
  ]);
});

it.each([
  ["no extension", "Inbox", POSTMARK, "\n"],
  ["CRLF", "a.mbox", "From - Mon Mar 02 09:15:00 2026\n", "\r\n"],
  ["bare postmarks", "a.txt", "From \n", "\r\n"],
])("splits an mbox with %s at its postmarks alone, and takes off their escapes", async (_, name, postmark, end) => {
  const body = "Hi\n\nFrom here on\nNote: x\n\n>From me\n>>From you\n> From them";
  const mbox = `\ufeff${postmark}${mail(body)}\n${postmark}${mail("b")}${postmark}${mail("c")}`.replaceAll("\n", end);
  expect(await bodies(name, mbox)).toEqual([
    "Hi\n\nFrom here on\nNote: x\n\nFrom me\n>From you\n> From them",
    "b",
    "c",
  ]);
});

it("finds the same messages however the bytes are cut up, and gives each before it reads far on", async () => {
  const bytes = Buffer.from(`${POSTMARK}${mail("é")}\n`.repeat(3));
  let given = 0;
  async function* oneByOne() {
    while (given < bytes.length) yield bytes.subarray(given++, given);
  }
  const seen = [];
  for await (const message of messagesIn(oneByOne(), "a"))
    seen.push([message.bytes.toString().trim(), given < bytes.length]);
  expect(seen).toEqual([true, true, false].map((isEarly) => [mail("é").trim(), isEarly]));
});

it("reads the text part, or else the HTML, in its charset, and only the names of attachments", async () => {
  const part = (type, body, more = "") => `--b\nContent-Type: ${type}\n${more}\n${body}\n`;
  const file = part("text/plain", "secret", 'Content-Disposition: attachment; filename="a.txt"\n');
  const multipart = (parts, kind) =>
    Buffer.from(
      mail(`${parts}--b--`, "Subject: =?utf-8?q?caf=C3=A9?=", `Content-Type: multipart/${kind}; boundary=b`),
      "latin1",
    );
  const [html, plain] = [
    part("text/html; charset=iso-8859-1", "<p>é</p>"),
    part("text/plain; charset=iso-8859-1", "é"),
  ];
  const [row] = await rowsOf(saved("a.eml", multipart(html + file, "mixed")));
  expect(recordOf(row)).toMatchObject({ subject: "café", body: "<p>é</p>", attachments: "a.txt" });
  expect(await bodies("a.eml", multipart(plain + html, "alternative"))).toEqual(["é"]);
});

it("reads a message that names no charset as Windows-1252, as mail programs do, unless told otherwise", async () => {
  const bytes = Buffer.from(mail("caf\xe9"), "latin1");
  expect(await bodies("a.eml", bytes)).toEqual(["café"]);
  expect(await bodies("a.eml", bytes, { encoding: "windows-1251" })).toEqual(["cafй"]);
});

it("reads a folder's mail in the order of the names, marks what is no mail, and tells of other files", async () => {
  const folder = folderOf({
    "10.eml": mail("b"),
    "2.EML": mail("a"),
    "._2.eml": "\0",
    "empty.eml": "",
    "Saved.mbox/mbox": POSTMARK + mail("c"),
    "x.msg": "",
  });
  const table = await openTable(folder);
  expect((await collect(table.rows)).map((row) => [recordOf(row).file, recordOf(row).body, row.problem])).toEqual([
    ["2.EML", "a", undefined],
    ["10.eml", "b", undefined],
    ["empty.eml", "", expect.stringContaining("is no mail")],
    ["Saved.mbox/mbox", "c", undefined],
  ]);
  expect(table.notes).toEqual([expect.stringContaining("x.msg")]);
  await expect(openTable(scratchFolder())).rejects.toThrow("holds no mail");
});

it("takes labels from the folders, from Gmail's own, or from any header", async () => {
  const labelsOf = async (path, label) =>
    (await collect(labelledRows(path, { questions, label }))).map((row) => [row.input, row.label]);
  const message = mail(
    "Twice",
    "Subject: Charged",
    "X-Gmail-Labels: Inbox,Billing,Category Updates",
    "X-Team: billing",
  );
  const expected = [[{ subject: "Charged", body: "Twice" }, "billing"]];
  const label = /--label (\w+)/.exec(docExample("docs/reference/tables.md", "sayso learn mail/"))[1];
  expect(await labelsOf(folderOf({ "billing/1.eml": message, "unsorted.eml": message }), label)).toEqual(expected);
  for (const label of ["labels", "x-team"])
    expect(await labelsOf(saved("a.mbox", POSTMARK + message), label)).toEqual(expected);
});

it("takes the HTML where the text part only points to it", async () => {
  const parts = (text) =>
    mail(
      `--b\nContent-Type: text/plain\n\n${text}\n--b\nContent-Type: text/html\n\n<p>It is down.</p>\n--b--`,
      "Content-Type: multipart/alternative; boundary=b",
    );
  expect(await bodies("a.eml", parts("Please use a client that shows HTML."))).toEqual(["<p>It is down.</p>"]);
  expect(await bodies("a.eml", parts("It is down."))).toEqual(["It is down."]);
});

it("learns from folders of mail with the manual's command", async () => {
  const cwd = folderOf({
    "mail/billing/1.eml": mail("I was charged twice.", "Subject: Invoice"),
    "mail/shipping/1.eml": mail("My parcel never came.", "Subject: Delivery"),
    "team.json": JSON.stringify(questions),
  });
  const [, ...args] = docExample("docs/reference/tables.md", "sayso learn mail/").trim().split(" ");
  const { stdout } = await sayso([...args, "--no-reader", "--json"], { cwd });
  expect(JSON.parse(stdout).reports.team).toMatchObject({ rows: 2, withoutExamples: [] });
});

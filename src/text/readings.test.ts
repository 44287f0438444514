import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { WRAPPERS } from "../../bench/mail/wrappers.js";
import { choice, predicate } from "../core/questions.js";
import { markLatestTurn } from "./latest-turn.js";
import { readingsOf, scopeOf } from "./readings.js";

const [own, old] = ["My parcel is lost.", "You charged my card twice."];
const read = async (input, beside = {}, scope = "latest") => (await readingsOf(input, scope)).read(beside);

describe.each(Object.entries(WRAPPERS))("a mail from %s", (_, wrap) => {
  it("is its own message, also as a member of JSON", async () => {
    expect(await read(wrap(own, old), { earlier: true })).toBe(own);
    expect(await read({ id: 7, mail: { body: wrap(own, old) } })).toEqual({ id: 7, mail: { body: own } });
  });

  it("goes on from its history when it names no topic", async () => {
    const { followUp, read } = await readingsOf(wrap("Any news on this?", old), "latest");
    expect([followUp, read({ earlier: true })]).toEqual(["wholly", expect.stringMatching(/twice.*Any news/s)]);
  });

  it("keeps its history and signature for a question about all of it, and its markup when verbatim", async () => {
    expect(await read(wrap(own, old), {}, "words")).toMatch(/^(?!.*style=).*parcel.*Ada.*twice/s);
    expect(await read(wrap(own, old), {}, "verbatim")).toBe(wrap(own, old));
  });
});

it.each([
  ["a reply below its quotation", `On 02/03/2026 09:15, Ada wrote:\n> ${old}\n\n${own}`],
  [
    "a broken attribution",
    `${own}\n\nOn Mon, Mar 2, 2026 at 9:15 AM Example Support <\nhelp@example.com> wrote:\n\n> ${old}`,
  ],
  ["a German attribution", `${own}\n\nAm 02.03.2026 um 09:15 schrieb Ada <ada@example.com>:\n${old}`],
  ["a language that the library lacks", `${own}\n\n2. 3. 2026 v 9:15, Ada <ada@example.com> napsal:\n> ${old}`],
  ["fields with no address", `${own}\n________\nFrom: Support\nSent: Monday\nTo: Ada\nSubject: Fees\n\n${old}`],
  ["a card with no farewell", `${own}\n\nAda Byrne\nBuyer, Example Ltd\nada@example.com`],
  ["a farewell and a name on one line", `Dear Sir or Madam,\n${own}\nThanks, Ada`],
  ["a table layout", `<table width="100%"><tr><td style="padding:4px">${own}</td></tr></table><img src="a.gif">`],
])("finds the message in %s", async (_, mail) => expect(await read(mail)).toBe(own));

it.each([
  ["a postscript", `${own}\n\nBest,\nAda\n\nP.S. Refund it.`, "Refund it."],
  ["prose below a signature", `${own}\n\nRegards,\nAda\nclaim your prize at this address`, "claim your prize"],
  ["a forwarded mail", `One for the accounts team.\n\n---------- Forwarded message ---------\n${old}`, old],
  ["a mail that is introduced", `Classify this complaint:\nFrom: a@example.com\nTo: b\nSubject: Fees\n\n${old}`, old],
  ["its own sender", `From: ada@example.com\nTo: b\nSubject: Fees\n\n${own}\n\nBest,\nAda`, "ada@example.com"],
  ["a link's target", '<p>Pay <a href="https://pay.example/x">at your bank</a></p>', "bank (https://pay.example/x)"],
  [
    "entities and hidden text",
    '<p>caf&eacute; <b>&amp;</b> bar<span style="display:none"> too</span></p>',
    "café & bar too",
  ],
])("keeps %s", async (_, mail, kept) => expect(await read(mail)).toContain(kept));

it.each([
  "As the manual says:\n\n> Never unplug it.\n\nIs that so?",
  "On 12 March 1921, Einstein wrote:\n\n> Nothing is certain.\n\nHe was right.",
  "The build failed at 2026-03-02 09:15:\n> npm run build",
  "# Notes\n\nFirst part.\n\n---\n\nSecond part.",
  "Book this.\nFrom: Leeds\nTo: York\nDate: Monday",
  "Ada\nMar 2, 2026, 09:15\nIt is broken.\nBen\nMar 2, 2026, 09:20\nFixed now.",
  "From: ada@example.com\nTo: help@example.com\nSubject: Till\n\nIt is frozen.",
  "Why does my <div> not sit in the middle of the <b>page</b>?",
  'Fix this:\n```html\n<div class="a"><span>Hi</span></div>\n```',
  '<div className="card">{title}</div>',
  '<order id="7"><total currency="EUR">12</total></order>',
  '<p>Hi<img src="x" onerror="alert(1)"></p>',
  "Write to Ada <ada@example.com> if a < b.",
])("leaves %j as it is", async (text) => expect(await read(text)).toBe(text));

it.each([
  [predicate("Is this valid HTML?"), "verbatim"],
  [predicate("Does the code have a bug?"), "verbatim"],
  [choice("Which language is it?", { html: null, python: null }), "verbatim"],
  [predicate("Does it mention an order number?"), "words"],
  [predicate("Have they ever asked for a refund?"), "history"],
  [predicate("Does the latest reply mention a refund?"), "latest"],
  [predicate("Do they want a discount code?"), "latest"],
  [choice("Which team?", { web: "HTML and CSS bugs", billing: null }), "latest"],
])("reads for %j in the scope %s", (question, scope) => expect(scopeOf(question)).toBe(scope));

describe("a conversation", () => {
  const say = (...texts) => texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content }));
  const before = [old, "Refunded.", own, "Which order was it?"];

  it.each([
    ["yes, that one", "wholly"],
    ["48213", "wholly"],
    ["the blue one", "maybe"],
    ["Thanks, that's all.", "no"],
    ["How do I reset my password?", "no"],
  ])("takes %j for a follow-up: %s", async (latest, followUp) => {
    const readings = await readingsOf(markLatestTurn(say(...before, latest)).input, "latest");
    expect(readings.followUp).toBe(followUp);
    expect(readings.read({ earlier: true })).toBe([...(followUp === "no" ? [] : before.slice(2)), latest].join("\n"));
  });

  it("goes back a few turns only, though none stands alone", async () => {
    const { read } = await readingsOf(markLatestTurn(say(...Array(501).fill("the blue one"))).input, "latest");
    expect(read({ earlier: true }).split("\n")).toHaveLength(25);
  });

  it("is read evenly when no turn is marked, with whatever else its messages hold", async () => {
    const inParts = say(...before).map(({ role, content }) => ({
      id: "m",
      role,
      parts: [{ type: "text", text: content }],
    }));
    expect(await read({ messages: inParts })).toEqual({ messages: say(...before) });
    const timed = [{ role: "user", content: own, time: "09:15" }];
    expect(await read(timed)).toEqual(timed);
  });
});

it("gives back any message that a mail program wrapped", async () => {
  const word = fc.constantFrom(
    "refund",
    "<5",
    "R&D",
    "café",
    "order #7",
    "a@b.example",
    "100%",
    "from",
    "wrote",
    "--x",
  );
  const message = fc.array(word, { minLength: 1, maxLength: 30 }).map((words) => `The ${words.join(" ")}.`);
  const holds = async (wrap, text, earlier) => (await read(wrap(text, earlier))) === text;
  await fc.assert(fc.asyncProperty(fc.constantFrom(...Object.values(WRAPPERS)), message, message, holds), { seed: 1 });
});

it.each(["<div>", "<a href=x>y", "> ", "On 9:15 a@b.c wrote:\n", "\n", "<p>a", "From: a\n"])(
  "gets through 50,000 times %j",
  async (piece) => expect(await read(`Hello\n${piece.repeat(50_000)}`)).toBeTypeOf("string"),
);

import fc from "fast-check";
import { expect, it } from "vitest";
import { windowsOf } from "../windows.js";
import { claimOf } from "./claim.js";
import { levelStatement, optionStatement } from "./wording.js";

it.each([
  ["Is it urgent?", "This text is urgent.", "This text is not urgent."],
  ["is this a complaint", "This is a complaint.", "This is not a complaint."],
  ["Is this good news?", "This text is good news.", "This text is not good news."],
  [
    "Is this support ticket a duplicate?",
    "This support ticket is a duplicate.",
    "This support ticket is not a duplicate.",
  ],
  ["Is the guest happy with the room?", "The guest is happy with the room.", "The guest is not happy with the room."],
  ["Is the tone of the email rude?", "The tone of the email is rude.", "The tone of the email is not rude."],
  ["Are these two orders the same?", "These two orders are the same.", "These two orders are not the same."],
  [
    "Does the error message mention a file?",
    "The error message mentions a file.",
    "The error message does not mention a file.",
  ],
  ["Does the sender apologise?", "The sender apologises.", "The sender does not apologise."],
  ["Does this PR touch the database?", "This PR touches the database.", "This PR does not touch the database."],
  ["Do they want a refund?", "They want a refund.", "They do not want a refund."],
  ["Has the order shipped?", "The order has shipped.", "The order has not shipped."],
  ["Should we reply today?", "We should reply today.", "We should not reply today."],
  ["Is anyone hurt?", "Someone is hurt.", "Nobody is hurt."],
  ["Is the parcel not insured?", "The parcel is not insured.", "The parcel is insured."],
  ["You sort mail. Going by the text, is it spam? Be strict.", "This text is spam.", "This text is not spam."],
  ["Decide whether the writer is angry.", "The writer is angry.", "The writer is not angry."],
  ["The user wants out.", "The user wants out.", "It is not true that the user wants out."],
  ["spam?", "This text is spam.", "This text is not spam."],
  ["Mentions a price", "This text mentions a price.", "It is not true that this text mentions a price."],
])("reads %j as a statement and its denial", (question, yes, no) => {
  expect(claimOf(question)).toMatchObject({ yes, no });
});

it.each([
  ["Is it about shipping?", "shipping"],
  ["tax related?", "tax"],
  ["Is it not about shipping?", undefined],
  ["Is the customer angry about the delay?", undefined],
  ["Is the ticket urgent and about billing?", undefined],
  ["Is the user asking something about parking?", "parking"],
  ["Is it urgent?", undefined],
])("finds the topic of %j only if that is all it asks", (question, topic) => {
  expect(claimOf(question).topic).toBe(topic);
});

it("words options and levels for the reader", () => {
  expect(optionStatement("cardLost_or/stolen", null)).toBe("This text is about card lost or stolen.");
  expect(optionStatement("age_limit", "age limit")).toBe("This text is about age limit.");
  expect(optionStatement("bug", "Something does not work")).toBe("This text suggests that something does not work.");
  expect(["Furious", "Work has begun"].map(levelStatement)).toEqual(["This text is furious.", "Work has begun."]);
});

it("makes two different statements of any instructions", () => {
  const word = fc.oneof(fc.constantFrom("is", "does", "this", "the", "of", "not", "?", ",", "about"), fc.string());
  const instructions = fc.array(word, { minLength: 1 }).map((words) => words.join(" "));
  fc.assert(
    fc.property(instructions, (text) => claimOf(text).yes !== claimOf(text).no),
    { numRuns: 1000 },
  );
});

it("covers every token with windows that fit and overlap", () => {
  fc.assert(
    fc.property(fc.nat(4096), fc.integer({ min: 256, max: 509 }), (count, size) => {
      const ids = Array.from({ length: count }, (_, index) => index);
      const windows = windowsOf("x".repeat(count), { ids, starts: ids, unread: 0 }, size);
      expect(new Set(windows.flatMap((window) => window.ids)).size).toBe(count);
      expect(windows.length === 1).toBe(count <= size);
      for (const [index, window] of windows.entries()) {
        expect(window.ids.length).toBeLessThanOrEqual(size);
        expect(window.text).toHaveLength(window.ids.length);
        if (index > 0) expect(windows[index - 1].ids.at(-1) - window.ids[0]).toBe(47);
      }
    }),
  );
});

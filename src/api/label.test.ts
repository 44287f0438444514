import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { cascade, decide, withFallback, withRetry } from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { inJournal, journalPath } from "../journal/database.js";
import { decided, freshJournal, gathered, logged, team, urgent } from "../journal/fixtures/journal.js";
import { pick } from "../journal/picks.js";
import { totals } from "../journal/questions.js";
import { journalRows } from "./journal-rows.js";
import { label } from "./label.js";

freshJournal();

describe("label()", () => {
  it("records the truth with its source, and whether the row was picked at random", async () => {
    const { id } = await decided("x", { urgent: 0.9, team: "refund", mood: 0 });
    expect(await label(id, "technical", { question: "team", source: "agent", random: true })).toMatchObject({
      correct: false,
    });
    await label(id.slice(0, 8), "Yes", { question: "urgent" });
    await label(id, "furious", { question: "mood" });
    expect((await logged())[0].labels).toMatchObject({
      team: { value: "technical", source: "agent", random: true },
      urgent: { value: true, source: "code", random: false },
      mood: { value: 2 },
    });
  });

  it("keeps a random pick random when its label is corrected, and counts it once", async () => {
    const { id } = await decided("x");
    await label(id, true, { random: true });
    expect((await label(id, false)).label).toMatchObject({ value: false, random: true });
    expect(await inJournal(totals)).toEqual({ answers: 1, labelled: 1, random: 1 });
    await label(id, null);
    expect(await inJournal(totals)).toEqual({ answers: 1, labelled: 0, random: 0 });
  });

  it("names the cause and the fix of a wrong call", async () => {
    const { id } = await decided("x", { urgent: 0.9, team: "refund" });
    await expect(label(id, true)).rejects.toThrow(/2 questions\nSay which.*"urgent", "team"/);
    await expect(label(id, true, { question: "urgnt" })).rejects.toThrow('Did you mean "urgent"?');
    await expect(label(id, "refnd", { question: "team" })).rejects.toThrow('Did you mean "refund"?');
    await expect(label("zzzzzz", true)).rejects.toThrow("no decision");
    await expect(label("", true)).rejects.toThrow("too short");
    await expect(label(id, undefined)).rejects.toThrow("needs a boolean");
    await expect(label(id, true, { random: "yes" })).rejects.toThrow("not a boolean");
    await expect(label(id, true, { sorce: "me" })).rejects.toThrow('"source"');
  });

  it("says how to turn the journal on where there is none, and makes none", async () => {
    await expect(label("abcdef", true)).rejects.toThrow("sayso config set journal true");
    expect(existsSync(journalPath())).toBe(false);
  });
});

describe("picks", () => {
  const picked = (order, limit) => inJournal((database) => pick(database, order, {}, limit));

  it("come least sure first, without those that have a label or were refused", async () => {
    const [, least] = await Promise.all(
      [0.99, 0.5, 0.2, 0.6, { type: "refusal" }].map((p) => decided(`p ${p}`, { urgent: p })),
    );
    await label(least.id, true);
    expect((await picked("unsure", 9)).map(({ input }) => input)).toEqual(["p 0.6", "p 0.2", "p 0.99"]);
  });

  it("at random, are blind to age, confidence and the labels that were given to teach", async () => {
    const results = await Promise.all(
      Array.from({ length: 400 }, (_, row) => decided(String(row), { urgent: 0.5 + row / 800 })),
    );
    for (const { id } of results.slice(0, 200)) await label(id, true);
    const sample = await picked("random", 200);
    // The count is hypergeometric, with a mean of 100 and a deviation of 5.
    expect(Math.abs(sample.filter(({ input }) => Number(input) < 200).length - 100)).toBeLessThan(35);
    await label(sample[0].id, true, { random: true });
    expect((await picked("random", 1))[0].id).toBe(sample[1].id);
  });
});

describe("the journal's labelled rows", () => {
  it("are all the labels, however many", async () => {
    const results = await Promise.all(
      Array.from({ length: 230 }, (_, row) => decided(`row ${row}`, { urgent: 1, team: "other" })),
    );
    for (const { id } of results) {
      await label(id, false, { question: "urgent", random: true });
      await label(id, "refund", { question: "team" });
    }
    const rows = await gathered(journalRows());
    expect(new Set(rows.map(({ id, name }) => id + name)).size).toBe(460);
    expect(rows[0]).toMatchObject({
      line: 1,
      input: "row 0",
      name: "urgent",
      question: urgent,
      label: false,
      random: true,
    });
    const routed = await gathered(journalRows({ questions: { route: team } }));
    expect(routed.map(({ name }) => name)).toEqual(Array(230).fill("route"));
  });

  it("hold a vendor's answer only when asked to, with a pointer to the terms, and never as a random one", async () => {
    await decided("vendor's", { team: "refund" }, { id: "localish/judge", info: { local: false } });
    await decided("ours", { team: "refund" }, { id: "local", info: { local: true } });
    await decided("the user's own", { team: "refund" }, { id: "acme/rules" });
    await expect(gathered(journalRows())).rejects.toThrow("no labelled decision");
    const warnings = [];
    const rows = await gathered(journalRows({ vendorAnswers: true, onWarning: (text) => warnings.push(text) }));
    expect(rows).toMatchObject([{ input: "vendor's", label: "refund", random: false }]);
    expect(warnings).toEqual([expect.stringContaining("Master Customer Agreement")]);
  });

  it("tell a vendor's answers from the others within a cascade and a fallback", async () => {
    const vendor = (script) => ({ ...scriptedModel(script, { id: "acme/judge" }), info: { local: false } });
    const own = (script) => scriptedModel(script, { id: "mine" });
    const sources = { urgent: { model: "triage", certified: true }, team: { model: "triage" } };
    const learned = {
      id: "triage",
      info: { local: true },
      decide: async (request) => ({ ...(await own().decide(request)), sources }),
    };
    const models = {
      cascade: cascade(learned, vendor()),
      "own backup": withFallback(vendor(new Error("down")), own()),
      "own first": withFallback(own(), vendor()),
      "vendor's backup": withFallback(own(new Error("down")), withRetry(vendor())),
    };
    for (const [input, model] of Object.entries(models)) await decide({ input, questions: { urgent, team }, model });
    const rows = await gathered(journalRows({ vendorAnswers: true }));
    expect(rows.map(({ input, name }) => `${input}: ${name}`)).toEqual([
      "cascade: team",
      "vendor's backup: urgent",
      "vendor's backup: team",
    ]);
  });
});

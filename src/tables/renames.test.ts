import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { choice, predicate, score, tags } from "../core/questions.js";
import { collect, saved } from "./fixtures/files.js";
import { labelledRows } from "./labelled-rows.js";
import { Renames } from "./renames.js";

const pairs = (...flags) => flags.map((flag) => flag.split("="));
const team = choice("Which team?", ["billing", "defect", "other"]);

async function labelsOf(question, cells, rename, onWarning = undefined) {
  const path = saved("rows.jsonl", cells.map((label) => JSON.stringify({ text: "Hi", label })).join("\n"));
  const rows = await collect(labelledRows(path, { questions: { q: question }, rename, onWarning }));
  return rows.map(({ label }) => label);
}

describe("renames in a table", () => {
  it.each([
    ["rename", team, ["bug", " Bug.", "billing"], pairs("bug=defect"), ["defect", "defect", "billing"]],
    [
      "merge",
      team,
      ["bug", "crash", "billing"],
      pairs("bug=other", "crash=other", "billing=other"),
      Array(3).fill("other"),
    ],
    ["swap", team, ["billing", "defect"], pairs("billing=defect", "defect=billing"), ["defect", "billing"]],
    ["turn a predicate round", predicate("Is it?"), [1, "no"], pairs("yes=no", "no=yes"), [false, true]],
    [
      "make yes and no of options",
      predicate("Is it?"),
      ["spam", "ham", true],
      pairs("spam=yes", "ham=no"),
      [true, false, true],
    ],
    ["merge levels", score("How?", ["low", "high"]), ["dire", "low", 1], pairs("dire=high"), [1, 0, 1]],
    [
      "merge and drop tags",
      tags("Which?", ["cost", "speed"]),
      ["speed; price, fees", ["old"], "speed"],
      pairs("price=cost", "fees=cost", "old=none"),
      [["cost", "speed"], [], ["speed"]],
    ],
  ])("%s", async (_, question, cells, rename, labels) =>
    expect(await labelsOf(question, cells, rename)).toEqual(labels),
  );

  it("follow any map of the options", () => {
    const names = Object.keys(team.options);
    const maps = fc.array(fc.constantFrom(...names), { minLength: 3, maxLength: 3 });
    const follows = (targets) => {
      const renames = new Renames(
        names.map((name, at) => [name, targets[at]]),
        { team },
      );
      expect(names.map((name) => renames.read({ name: "team", question: team }, name, "").outcome)).toEqual(targets);
    };
    fc.assert(fc.property(maps, follows), { seed: 1 });
  });

  it("warn of one that changed nothing", async () => {
    const warnings = [];
    await labelsOf(team, ["billing", "defect"], pairs("billing=defect", "defekt=billing"), (one) => warnings.push(one));
    expect(warnings).toEqual([expect.stringContaining('"defekt=billing" changed no label')]);
  });

  it.each([
    [pairs("bug=defekt"), { team }, 'Did you mean "defect"?'],
    [pairs("bug=defect", "bug=other"), { team }, '"bug" is renamed twice'],
    [pairs("bug=defect"), undefined, "Add --questions"],
    [pairs("billing=other"), { team, topic: choice("What?", ["billing", "other"]) }, '--rename "team:billing=other"'],
  ])("refuse %j", (rename, questions, message) => expect(() => new Renames(rename, questions)).toThrow(message));

  it("keep to the question that is named", () => {
    const renames = new Renames(pairs("team:billing=other"), { team, topic: team });
    const read = (name) => renames.read({ name, question: team }, "billing", "").outcome;
    expect([read("team"), read("topic")]).toEqual(["other", "billing"]);
  });

  it("move rows that carry the earlier question, as an export's do, and leave today's alone", async () => {
    const earlier = choice("Which team?", ["billing", "bug", "other"]);
    const lines = [
      { text: "a", question: earlier, label: "bug" },
      { text: "b", question: earlier, label: "other" },
      { text: "c", question: team, name: "team", label: "other" },
    ];
    const path = saved("rows.jsonl", lines.map((line) => JSON.stringify(line)).join("\n"));
    const rows = await collect(labelledRows(path, { questions: { team }, rename: pairs("bug=other", "other=defect") }));
    expect(rows).toMatchObject(["other", "defect", "other"].map((label) => ({ name: "team", question: team, label })));
  });
});

describe("a carried label", () => {
  const before = choice("Which?", { a: "A", b: "B", c: "C" });
  it.each([
    [true, "a rename", choice("Which?", { x: "A", b: "B", c: "C" }), pairs("a=x")],
    [true, "a swap", choice("Which?", { a: "B", b: "A", c: "C" }), pairs("a=b", "b=a")],
    [true, "a merge", choice("Which?", { ab: "A or B", c: "C" }), pairs("a=ab", "b=ab")],
    [false, "a new option", choice("Which?", { x: "A", b: "B", c: "C", d: "D" }), pairs("a=x")],
    [false, "a dropped option", choice("Which?", { x: "A", b: "B" }), pairs("a=x")],
    [false, "another description", choice("Which?", { x: "A", b: "B, or D", c: "C" }), pairs("a=x")],
    [false, "other words", choice("Which one?", before.options), []],
  ])("may certify: %s after %s", (may, _, question, rename) =>
    expect(new Renames(rename, { q: question }).keepsMeaning(before, { name: "q", question })).toBe(may),
  );

  it("never takes a level's name for a number that counts", () => {
    const [stars, question] = [score("How?", ["1", "2", "3"]), score("How?", ["bad", "fair", "good"])];
    const carry = (level) =>
      new Renames(pairs("3=good"), { q: question }).carry(stars, level, { name: "q", question }, "it");
    expect(carry(2)).toBe(2);
    expect(() => carry(0)).toThrow('Add --rename "1=NEW"');
  });
});

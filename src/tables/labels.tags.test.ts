import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkQuestion } from "../core/check-questions.js";
import { tags } from "../core/questions.js";
import { outcomeText } from "../text/wording.js";
import { collect, saved } from "./fixtures/files.js";
import { labelledRows } from "./labelled-rows.js";
import { readLabel } from "./labels.js";

const topics = tags("What is it about?", ["price", "app_speed", "Fees, charges", "0", "1"]);
const read = (cell, question = topics) => readLabel(question, cell, "line 2").outcome;

describe("a label of tags", () => {
  it.each([
    [["app_speed", "price", "price"]],
    ["price,app_speed"],
    [" App speed ; PRICE; "],
    ["price|app-speed"],
    ["price\r\napp_speed"],
    ['["price", "app_speed"]'],
    ["['app_speed', 'price']"],
    [[{ name: "price" }, { name: "app_speed" }]],
    ['{"choices": ["price", "app_speed"]}'],
  ])("is read from %j, in the question's order", (cell) => expect(read(cell)).toEqual(["price", "app_speed"]));

  it.each([[[]], ["[]"], ["none"], [" None. "], [["none"]]])("is no tags as %j", (cell) =>
    expect(read(cell)).toEqual([]),
  );

  it("keeps a name that holds a comma whole, and takes 1,0 for two numerals", () => {
    expect(read("fees, charges, price")).toEqual(["price", "Fees, charges"]);
    expect(read("1,0")).toEqual(["0", "1"]);
    expect(read(1)).toEqual(["1"]);
  });

  it("names what is no tag", () => {
    expect(() => read("price, prise")).toThrow('line 2 has the label "prise", which is no tag\nDid you mean "price"?');
    expect(() => read("none, price")).toThrow('"none", which is no tag');
    for (const cell of [";", "", undefined]) expect(() => read(cell)).toThrow("For no tags, write none.");
  });

  it("reads any set back as it was written", () => {
    const question = tags("Which?", ["a", "b c", "d, e", "f; g", "h|i", "=j", "d", "-1", "1", "[k]"]);
    checkQuestion(question, "question");
    const sets = fc.subarray(Object.keys(question.options));
    fc.assert(
      fc.property(sets, (set) => void expect(read(outcomeText(set), question)).toEqual(set)),
      { seed: 1 },
    );
  });

  it.each([
    ["a.csv", 'text,label\nOne,"price, app_speed"\nTwo,none\nThree,\nFour,[]\n'],
    ["a.jsonl", ["price|app_speed", [], null, "none"].map((label) => JSON.stringify({ text: "Hi", label })).join("\n")],
    ["a.json", JSON.stringify([["price", "app_speed"], [], undefined, []].map((label) => ({ text: "Hi", label })))],
  ])("is missing in %s only where the cell is empty", async (name, content) => {
    const warnings = [];
    const options = { questions: { topics }, onWarning: (warning) => warnings.push(warning) };
    const rows = await collect(labelledRows(saved(name, content), options));
    expect(rows.map(({ label }) => label)).toEqual([["price", "app_speed"], [], []]);
    expect(warnings).toEqual([expect.stringMatching(/^left out 1 row .*\nFor no tags, write none\.$/)]);
  });
});

import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { choice, predicate, score } from "../core/questions.js";
import { collect, saved } from "./fixtures/files.js";
import { labelledRows } from "./labelled-rows.js";

const urgent = predicate("Is it urgent?");
const team = choice("Which team?", { refund: null, tech_support: null });
const mood = score("How upset?", ["calm", "annoyed", "furious"]);
const read = (name, content, options) => collect(labelledRows(saved(name, content), options));
const labelsOf = async (question, labels, options) => {
  const csv = `input,label\n${labels.map((label) => `a text,${label}\n`).join("")}`;
  return (await read("a.csv", csv, { questions: { question }, ...options })).map((row) => row.label);
};
const jsonl = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");

describe("labels", () => {
  it("reads yes and no as people type them", async () => {
    expect(await labelsOf(urgent, ["Yes", "TRUE", "1", " y ", "1.0", "yes."])).toEqual(Array(6).fill(true));
    expect(await labelsOf(urgent, ["no", "False", "0", "N"])).toEqual(Array(4).fill(false));
  });

  it("reads an option in any letter case, with spaces for underscores", async () => {
    expect(await labelsOf(team, ["Refund ", "Tech Support"])).toEqual(["refund", "tech_support"]);
  });

  it("tells options apart that differ only in case, and refuses a label that fits both", async () => {
    const question = choice("Which?", { US: null, us: null });
    expect(await labelsOf(question, ["us", "US"])).toEqual(["us", "US"]);
    await expect(labelsOf(question, ["Us"])).rejects.toThrow("no option");
  });

  it("names the line and the fix for a label that is no option", async () => {
    await expect(labelsOf(team, ["refund", "refnud"])).rejects.toThrow(/line 3 .*"refnud".*\nDid you mean "refund"/);
    await expect(labelsOf(urgent, ["maybe"])).rejects.toThrow(/line 2 .*neither yes nor no/);
  });

  it("reads a level as its text or its index", async () => {
    expect(await labelsOf(mood, ["Furious", "0", "1.0"])).toEqual([2, 0, 1]);
  });

  it("points to --levels-from when ratings seem to start at 1", async () => {
    await expect(labelsOf(mood, [1, 3])).rejects.toThrow("--levels-from 1");
    expect(await labelsOf(mood, [1, 3], { levelsFrom: 1 })).toEqual([0, 2]);
    await expect(labelsOf(mood, Array(12).fill(2))).rejects.toThrow(/unclear.*\nAdd --levels-from 1/);
    expect(await labelsOf(mood, Array(12).fill(2), { levelsFrom: 0 })).toEqual(Array(12).fill(2));
  });

  it.each([
    ["a.csv", "input,label\nx,4"],
    ["a.jsonl", jsonl({ input: "x", label: 4 })],
    ["a.json", '[{"input": "x", "label": 4.0}]'],
  ])("takes a numeral in %s for the level of that name, unless told where counting starts", async (name, content) => {
    const stars = score("How many stars?", ["1", "2", "3", "4", "5"]);
    const level = async (levelsFrom) =>
      stars.levels[(await read(name, content, { questions: { stars }, levelsFrom }))[0].label];
    expect([await level(), await level(1), await level(0)]).toEqual(["4", "4", "5"]);
  });

  it("never counts some labels and names others, nor drops a minus", async () => {
    const children = score("How many?", ["1", "2", "3+"]);
    await expect(labelsOf(children, [0])).rejects.toThrow(/no level\n.*--levels-from 0/);
    await expect(labelsOf(children, [-1])).rejects.toThrow("no level");
    expect(await labelsOf(score("How many?", ["0", "1", "2+"]), [0, 2])).toEqual([0, 2]);
    expect(await labelsOf(score("How good?", ["-1", "0", "+1"]), ["-1.0", 0, 1])).toEqual([0, 1, 2]);
  });
});

describe("labelled rows", () => {
  it("lets a row carry its own question, id and recorded answers", async () => {
    const row = { id: "a", input: { document: "x" }, question: mood, label: 0, recorded: { jev: {} } };
    expect(await read("a.jsonl", jsonl(row), { questions: { urgent } })).toEqual([{ ...row, line: 1, name: "answer" }]);
  });

  it("takes words in a question column for a yes/no question", async () => {
    const rows = await read("a.csv", "input,question,label\nx,Is it urgent?,no\n");
    expect(rows).toMatchObject([{ question: urgent, label: false }]);
  });

  it("finds each of several questions' labels in the column of its name", async () => {
    const rows = await read("a.csv", "Text,Urgent,Team\na,yes,refund\nb,,refund\n", { questions: { urgent, team } });
    expect(rows.map(({ input, name, label }) => [input, name, label])).toEqual([
      ["a", "urgent", true],
      ["a", "team", "refund"],
      ["b", "team", "refund"],
    ]);
  });

  it("leaves out rows without a label, and says how many", async () => {
    const warnings = [];
    expect(await labelsOf(urgent, ["", "yes", " "], { onWarning: (text) => warnings.push(text) })).toEqual([true]);
    expect(warnings).toEqual([expect.stringMatching(/2 rows .* line 2/)]);
  });

  it.each([
    ['{"input":"a","label":true}\n\n{"input":', /line 3 is not JSON.*\nMend/],
    ['{"input":" ","label":true}', /line 1: input is empty/],
    ['{"input":"a","lable":true}', /no column "label"\nName one with --label. Did you mean "lable"/],
    ['{"body":"a","label":true}', /no column "input"\nName one with --column/],
    ['{"input":"a","label":true,"question":{"type":"yesno"}}', /line 1: question.type/],
  ])("refuses %s with the place and the fix", async (content, message) => {
    await expect(read("a.jsonl", content, { questions: { urgent } })).rejects.toThrow(message);
  });

  it("asks for questions when neither the flags nor the rows have any", async () => {
    await expect(read("a.csv", "input,label\na,yes")).rejects.toThrow("--questions");
  });
});

it("reads the labels of the example in the docs", async () => {
  const questions = { urgent, team: choice("Which team?", { refund: null, technical: null }), mood };
  const rows = await read("a.csv", docExample("docs/reference/tables.md", "input,urgent"), { questions });
  expect(rows.map((row) => row.label)).toEqual([true, "technical", 2, false, "refund", 1, false, 0]);
});

it("leaves attachments out of a row's input, and says so once", async () => {
  const image = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
  const row = { input: [{ role: "user", content: [{ type: "text", text: "It is down" }, image] }], label: true };
  const warnings = [];
  const rows = await read("a.jsonl", jsonl(row, row), { questions: { urgent }, onWarning: (it) => warnings.push(it) });
  expect(JSON.stringify(rows)).toMatch(/^(?!.*AAAA).*It is down/);
  expect(warnings).toEqual([expect.stringContaining("line 1 is the first row where an attachment was left out")]);
});

it("keeps every digit of a 64-bit id", async () => {
  const rows = await read("a.jsonl", '{"id":1234567890123456789,"input":"x","label":true}', { questions: { urgent } });
  expect(rows).toMatchObject([{ id: "1234567890123456789" }]);
});

describe("labels as lists", () => {
  const labelled = (labels, options) =>
    read("a.jsonl", jsonl(...labels.map((label) => ({ text: "x", label }))), { questions: { team }, ...options });

  it("takes a list of one for that label, and an empty one for none", async () => {
    const ones = [
      ["refund"],
      ["refund", "refund"],
      '["refund"]',
      "['refund']",
      [{ name: "refund" }],
      '{"choices":["refund"]}',
    ];
    expect((await labelled([...ones, [], "[]", [""]])).map((row) => row.label)).toEqual(ones.map(() => "refund"));
  });

  it("refuses several for a question with one answer", async () => {
    await expect(labelled([["refund", "tech_support"]])).rejects.toThrow(/line 1 has 2 labels/);
  });

  it("reads an option whose name looks like a list", async () => {
    const questions = { range: choice("Which?", { "[1, 5]": null, other: null }) };
    expect(await labelled(["[1, 5]"], { questions })).toMatchObject([{ label: "[1, 5]" }]);
  });

  it.each([
    ["label-lists.jsonl", {}, ["billing", "shipping"]],
    ["nested.json", { column: "data.text", label: "annotations.0.result.0.value.choices.0" }, ["billing"]],
  ])("reads those of %s", async (name, options, labels) => {
    const path = fileURLToPath(new URL(`fixtures/exports/${name}`, import.meta.url));
    const questions = { team: choice("Which team?", { billing: null, shipping: null }) };
    expect((await collect(labelledRows(path, { questions, ...options }))).map((row) => row.label)).toEqual(labels);
  });
});

describe("bad rows", () => {
  const content = "input,label\na,yes\nb,maybe\n,no\nc,no\nd,no,extra\n";
  const questions = { urgent };

  it("lists them all at once, and names the flag that skips them", async () => {
    await expect(read("a.csv", content, { questions })).rejects.toThrow(
      /has 3 bad rows\n.*line 3 .*"maybe".*\n.*line 4: input is empty.*\n.*line 6 has 3 cells.*\n.*--skip-bad-rows/,
    );
  });

  it("leaves them out when told, and still lists them", async () => {
    const warnings = [];
    const rows = await read("a.csv", content, { questions, skipBadRows: true, onWarning: (it) => warnings.push(it) });
    expect(rows.map(({ input }) => input)).toEqual(["a", "c"]);
    expect(warnings).toEqual([expect.stringMatching(/left out 3 bad rows.*line 3.*line 4.*line 6/s)]);
  });

  it.each(["b,maybe", "b,no,extra", '"b,no', "\nNote: x"])("does not meet %j below the limit", async (line) => {
    expect(await read("a.csv", `input,label\na,yes\n${line}\n`, { questions, limit: 1 })).toHaveLength(1);
  });
});

it("reads a row's own question in the System One spelling", async () => {
  const row = { input: "x", question: { type: "noul", instructions: "Is it urgent?" }, label: true };
  expect(await read("a.jsonl", jsonl(row))).toMatchObject([{ question: urgent }]);
});

import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { sayso, scratchFolder } from "../../test/run.js";
import { DecisionModelError } from "../core/errors.js";
import { choice, predicate, score, tags } from "../core/questions.js";
import { team, tickets } from "../learn/fixtures/tickets.js";
import { answered } from "../report/fixtures/answered.js";
import { markdownOf } from "../report/markdown.js";
import { outline } from "../report/outline.js";
import { csvLine } from "../tables/write-rows.js";
import { scriptedModel } from "../testing/scripted-model.js";
import { batch } from "./batch-call.js";
import { learn } from "./learn.js";
import { report } from "./report.js";

const questions = {
  team: choice("Which team?", ["=refund", "bug"]),
  error: predicate("Is it an error?"),
  model: score("How many stars?", ["1", "2", "3"]),
  about: tags("What is it about?", ["price, or fees", "speed"]),
};
const REPLIES = {
  "=1+1": { team: "=refund", error: 0.9, model: [0, 0, 1], about: ["price, or fees", "speed"] },
  "a\tb": { team: { "=refund": 0.6, bug: 0.4 }, error: 0.4, model: [1, 0, 0], about: [] },
  declined: { team: "bug", "*": { type: "refusal" } },
  broken: new DecisionModelError("too long", { kind: "invalid_request" }),
};
const lines = [
  ["text", "team", "team_confidence", "error", "certified", "answers", "plan"],
  ...["broken", "=1+1", "a\tb", "declined", "", "=1+1"].map((text, at) => [
    text,
    "x",
    "9",
    "x",
    "yes",
    "x",
    at < 3 ? "free" : "plus",
  ]),
];
const mixed = (format) => answered(lines, questions, ({ input }) => REPLIES[input], { format, allowEmpty: true });
const countsOf = ({ answers }) => answers.map(({ name, rows, unsure }) => `${name} ${rows}/${unsure}`).join("; ");

it.each(["csv", "tsv", "jsonl"])("counts a batch's %s, whose own columns clash with the added ones", async (format) => {
  const result = await report(await mixed(format), { questions, by: ["plan"], examples: 3 });
  expect(result).toMatchObject({ rows: 6, failed: 1, refused: 1, empty: 1, models: ["scripted"] });
  expect(result.questions.map(countsOf)).toEqual([
    "=refund 3/1; bug 1/0",
    "no 1/1; yes 2/0",
    "1 1/0; 2 0/0; 3 2/0",
    "price, or fees 2/0; speed 2/0; none 1/0",
  ]);
  expect(result.questions[0].answers[0]).toMatchObject({
    surest: [{ text: "=1+1", confidence: 1 }],
    leastSure: [{ text: "a b", confidence: 0.2 }],
  });
  expect(result.questions[0].by[0].groups).toEqual([
    { name: "free", answered: 2, rows: [2, 0] },
    { name: "plus", answered: 2, rows: [1, 1] },
  ]);
});

it.each(["csv", "jsonl"])(
  "finds each batch's own answers and failures in %s that was answered twice",
  async (format) => {
    const [file, later] = [await mixed(format), { urgent: predicate("Is it urgent?") }];
    const out = `${file}.again.${format}`;
    await batch({ file, out, questions: later, model: scriptedModel({ urgent: true }, { id: "later" }) });
    expect(await report(out, { questions, examples: 0 })).toMatchObject({ failed: 1, empty: 1, models: ["scripted"] });
    expect(await report(out, { questions: later, examples: 0 })).toMatchObject({
      failed: 1,
      empty: 0,
      models: ["later"],
    });
  },
);

it("shows no row's text with no examples, and takes the least confidence that it is given", async () => {
  const result = await report(await mixed("csv"), { questions, examples: 0, minConfidence: 0.9 });
  expect(countsOf(result.questions[1])).toBe("no 1/1; yes 2/2");
  expect(markdownOf(outline(result))).not.toMatch(/1\+1|declined/);
});

it("holds each answer in a CSV to its own certified threshold", async () => {
  const two = { one: predicate("One?"), two: predicate("Two?") };
  const file = join(scratchFolder(), "answered.csv");
  const rows = [
    "a,yes,0.95,yes,0.95,f.sayso.json,yes",
    "b,yes,0.95,yes,0.6,f.sayso.json,no",
    "c,yes,0.95,yes,0.95,f.sayso.json,no",
  ];
  writeFileSync(file, ["text,one,one_confidence,two,two_confidence,model,certified", ...rows].join("\n"));
  const entries = Object.entries(two).map(([name, question]) => ({ name, question, certified: { threshold: 0.9 } }));
  const result = await report(file, { learned: { path: "f.sayso.json", questions: entries }, examples: 0 });
  expect(result.questions).toMatchObject([{ unsureBelow: "certified", unsure: 1 }, { unsure: 2 }]);
  expect(markdownOf(outline(result))).toMatch(/were not compared .* Learn it again\./);
});

it("lists the shares that moved, and leaves out a question that the earlier file lacks", async () => {
  const month = (bugs, asked) =>
    answered([["text"], ...Array.from({ length: 100 }, (_, n) => [`row ${n}`])], asked, ({ input }) => ({
      team: Number(input.slice(4)) < bugs ? "bug" : "=refund",
      "*": true,
    }));
  const both = { team: questions.team, error: questions.error };
  const [now, warnings] = [await month(60, both), []];
  const against = async (bugs) =>
    (
      await report(now, {
        questions: both,
        examples: 0,
        against: await month(bugs, { team: questions.team }),
        onWarning: (it) => warnings.push(it),
      })
    ).against;
  expect((await against(50)).changes).toEqual([]);
  expect((await against(30)).changes.find(({ answer }) => answer === "bug")).toMatchObject({
    was: { count: 30, of: 100 },
    now: { count: 60, of: 100 },
  });
  expect(warnings[0]).toMatch(/has no answers to "error"$/);
});

it.each(["csv", "jsonl"])("compares with an earlier %s whose options and tags were others", async (format) => {
  const rows = [["text"], ...Array.from({ length: 40 }, (_, n) => [`text ${n}`])];
  const asking = (last) => ({ team: choice("Which?", ["bug", last]), about: tags("About?", ["=a, b", last, "kept"]) });
  const month = (last) => answered(rows, asking(last), { team: last, about: ["=a, b", last, "kept"] }, { format });
  const { against } = await report(await month("new"), {
    questions: asking("new"),
    against: await month("old"),
    examples: 0,
  });
  expect(
    against.changes.map(({ question, answer, was, now }) => `${question} ${answer} ${was.count}>${now.count}`).sort(),
  ).toEqual(["about (no longer offered) 40>0", "about new 0>40", "team (no longer offered) 40>0", "team new 0>40"]);
});

it("does not say that nothing moved where a month is empty", async () => {
  const against = await answered([["text"]], questions, {});
  const page = markdownOf(outline(await report(await mixed("csv"), { questions, against, examples: 0 })));
  expect(page).toContain("Nothing could be compared");
  expect(page).not.toContain("another model");
});

it("reports on a file of no rows", async () => {
  const result = await report(await answered([["text"]], questions, {}), { questions, examples: 3 });
  expect(markdownOf(outline(result))).toMatch(/\*\*0\*\* rows .*No row was answered/s);
});

it("names the cause where a file is no batch's output, or is of other questions", async () => {
  const file = await mixed("csv");
  await expect(
    report(join(file, "../rows.csv"), { questions: { model: questions.model }, examples: 0 }),
  ).rejects.toThrow(/has no answers to "model"\nGive what `sayso batch` wrote/);
  await expect(report(file, { questions: { team: choice("Which?", ["a", "b"]) }, examples: 0 })).rejects.toThrow(
    /line 3: .*"=refund".*\nGive the questions that the batch was asked/,
  );
  await expect(report(file, { questions, by: ["plans"], examples: 0 })).rejects.toThrow(/no column "plans"\n.*"plan"/);
});

describe("the command", () => {
  it("runs as docs/reference/report.md has it", async () => {
    const cwd = scratchFolder();
    const [usual, news] = [true, false].map((is) => tickets.filter(({ label }) => (label !== "shipping") === is));
    await learn({
      rows: usual.slice(0, 80),
      questions: { team },
      column: "comment",
      reader: false,
      out: join(cwd, "feedback.sayso.json"),
    });
    const rows = [...usual.slice(80), ...news.slice(0, 40)].map(({ input }, at) => [at % 3 ? "free" : "plus", input]);
    writeFileSync(join(cwd, "march.csv"), [["plan", "comment"], ...rows].map((cells) => csvLine(cells)).join(""), {
      mode: 0o600,
    });
    const [first, second] = docExample("docs/reference/report.md", "sayso batch")
      .trim()
      .split("\n")
      .map((line) => line.split(" ").slice(1));
    expect((await sayso(first, { cwd })).code).toBe(0);
    cpSync(join(cwd, "march.answered.csv"), join(cwd, "february.answered.csv"));
    expect((await sayso(second, { cwd })).stdout).toMatch(
      /^Wrote march\.html, of 140 rows\.\n.* none of \d shares moved .*\nThe rows no longer look like/,
    );
    expect(readFileSync(join(cwd, "march.html"), "utf8")).toMatch(/By plan.*<svg/s);
    expect(statSync(join(cwd, "march.html")).mode & 0o777).toBe(0o600);
    expect(await sayso(second, { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining("already exists") });
  });

  it("reads stdin, and prints Markdown", async () => {
    const file = await mixed("jsonl");
    writeFileSync(`${file}.json`, JSON.stringify(questions));
    const { stdout } = await sayso(["report", "--questions", `${file}.json`, "--by", "plan"], {
      input: readFileSync(file),
    });
    expect(stdout).toContain("| plan | Rows | \\=refund | bug |\n| --- | --: | --: | --: |\n| free | 2 | 100% | 0% |");
  });
});

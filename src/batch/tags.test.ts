import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { argumentsOf, docExample } from "../../test/doc-examples.js";
import { summaryText } from "../cli/render/batch-report.js";
import { evalReport } from "../cli/render/eval-report.js";
import { DecisionModelError } from "../core/errors.js";
import { tags } from "../core/questions.js";
import { batch } from "../entries/batch.js";
import { evaluate } from "../entries/eval.js";
import { scriptedModel } from "../entries/testing.js";
import { saved } from "../tables/fixtures/files.js";
import { openDesk } from "./fixtures/desk.js";

const questions = { topics: tags("What is it about?", ["=price", "speed", "Fees, charges"]) };
const SAID = { a: ["=price", "speed"], b: [], c: ["speed", "Fees, charges"], d: ["speed"] };
const model = () => scriptedModel(({ input }) => ({ topics: SAID[input] }));

describe("tags in a batch", () => {
  it("go on after a stop, are safe in a spreadsheet, and read back as labels", async () => {
    const desk = await openDesk("body\na\nb\nc\nd\n");
    const [file, out] = [join(desk.folder, "tickets.csv"), join(desk.folder, "answered.csv")];
    const options = { file, out, column: "body", questions, concurrency: 1 };
    const spent = new DecisionModelError("spent", { kind: "quota" });
    const failing = scriptedModel(({ input }) => (input === "c" ? spent : { topics: SAID[input] }));
    await expect(batch({ ...options, model: failing })).rejects.toThrow("spent");
    const second = model();
    const summary = await batch({ ...options, model: second });
    expect(second.calls.map(({ input }) => input)).toEqual(["c", "d"]);
    expect(desk.records().map(({ topics }) => topics)).toEqual([
      "'=price, speed",
      "none",
      "speed; Fees, charges",
      "speed",
    ]);
    expect(summary.spread).toEqual({ topics: { "=price": 1, speed: 3, "Fees, charges": 1, none: 1 } });
    expect(summaryText(summary)).toMatch(/speed +3 +75%/);
    expect(await evaluate({ file: out, column: "body", questions, model: model() })).toMatchObject({
      rows: 4,
      accuracy: 1,
    });
  });

  it("are measured tag by tag, and right only as a whole", async () => {
    const file = saved("a.csv", "text,label\na,speed|=price\nb,=price\nc,speed\nd,speed\n");
    const baseline = scriptedModel({ topics: ["speed"] }, { id: "old" });
    const report = await evaluate({
      file,
      questions,
      model: model(),
      baseline,
      minRecall: { "=price": 0.9, speed: 0.9 },
    });
    expect(report).toMatchObject({ accuracy: 0.5, baseline: { accuracy: 0.5, changed: 3, fixed: 1, broken: 1 } });
    expect(report.questions[0].options.map(({ f1 }) => f1)).toEqual([2 / 3, 0, 1]);
    expect(report.questions[0].f1).toEqual({ micro: expect.closeTo(0.8), macro: expect.closeTo(5 / 9) });
    expect(report.confusions).toMatchObject([
      { label: ["=price"], said: [] },
      { label: [], said: ["Fees, charges"] },
    ]);
    expect(report.problems).toEqual([expect.stringContaining('the recall of "=price" is 0.5')]);
    expect(evalReport(report, "line")).toContain("micro F1 0.800, macro F1 0.556");
  });
});

it("runs the commands in the docs on tags", async () => {
  const desk = await openDesk();
  desk.script = () => ({ "answer.price": 0.9, "*": 0.2 });
  expect((await desk.sayso(argumentsOf(docExample("docs/reference/tags.md", "sayso ask")))).stdout).toContain(
    "about? price (confidence 0.60",
  );
  desk.write("topics.json", docExample("docs/reference/tags.md", '"instructions"'));
  desk.write("labelled.csv", docExample("docs/reference/tags.md", "text,topics"));
  for (const line of docExample("docs/reference/tags.md", "sayso learn").trim().split("\n")) {
    const { code, stderr } = await desk.sayso(argumentsOf(line));
    expect(code, stderr).toBe(0);
  }
  expect(desk.records().map(({ sayso_topics }) => sayso_topics)).toEqual(["price", "speed", "price, speed", "none"]);
});

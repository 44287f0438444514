import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { sayso, scratchFolder } from "../../test/run.js";
import { choice, predicate, score, tags } from "../core/questions.js";
import { gathered } from "../journal/fixtures/journal.js";
import { labelledRows } from "../tables/labelled-rows.js";
import { labelFile } from "./label-file.js";

const team = choice("Which team?", ["refund", "technical"]);
const truth = ({ row }) => (/money/.test(row.input) ? "refund" : "technical");
const TEXTS = Array.from({ length: 40 }, (_, at) => (at % 2 ? `I want my money back ${at}` : `The app crashes ${at}`));
const csv = (texts) => ["id,text", ...texts.map((text, at) => `${at},${text}`)].join("\n");

function saved(content, name = "rows.csv") {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}

async function opened(file, options = {}) {
  const given = { file, questionsFile: file, questions: { team }, maxError: 0.05, reader: false, onWarning() {} };
  const open = await labelFile({ ...given, ...options });
  const { labelling } = open;
  onTestFinished(() => labelling.close());
  await labelling.labels();
  const held = new Set();
  const next = (count, order = "unsure") =>
    labelling.next(order, count, { taken: () => new Set(held), hold: (key) => held.add(key) });
  async function label(count, valueFor = truth, order = "unsure") {
    const offers = await next(count, order);
    for (const offer of offers) {
      const { row, name, random } = offer;
      const over = row.labels.get(name) ?? null;
      await labelling.change({ id: row.key, name, over, label: { value: valueFor(offer), source: "page", random } });
    }
    return offers;
  }
  async function table() {
    await open.write();
    return readFileSync(open.paths.table, "utf8");
  }
  return { ...open, next, label, table };
}

const readBack = (open, questions = { team }) => gathered(labelledRows(open.paths.table, { questions }));

describe("the labelled table", () => {
  it("has the source's rows and columns, says which rows were random, and leaves the source alone", async () => {
    const source = `${csv(TEXTS)}\n=1+1,\n`;
    const file = saved(source);
    const open = await opened(file);
    const offers = await open.label(10);
    const lines = (await open.table()).split("\n");
    expect([lines[0], lines.at(-2), lines.length]).toEqual(["id,text,team,random", `"'=1+1",,,no`, 43]);
    const rows = (await readBack(open)).map(({ input, label, random }) => [input, label, random]);
    expect(rows.sort()).toEqual(offers.map((offer) => [offer.row.input, truth(offer), offer.random]).sort());
    expect(offers.filter(({ random }) => random)).toHaveLength(2);
    expect(readFileSync(file, "utf8")).toBe(source);
  });

  it("keeps JSON as it was written, with a member for each question", async () => {
    const questions = {
      urgent: predicate("Urgent?"),
      stars: score("Stars?", ["1", "2", "3"]),
      about: tags("About?", ["a", "b"]),
    };
    const open = await opened(saved('{"id": 12345678901234567890, "text": "Hi"}\n', "rows.jsonl"), { questions });
    await open.label(1, ({ name }) => ({ urgent: false, stars: 1, about: [] })[name]);
    expect(await open.table()).toMatch(/^{"id": 12345678901234567890, "text": "Hi",.*}\n$/);
    expect((await readBack(open, questions)).map(({ label }) => label)).toEqual([false, 1, []]);
  });

  it("gives every copy of a text its label, but does not call every copy random", async () => {
    const open = await opened(saved(csv([...TEXTS, ...Array(60).fill("Thanks  a lot"), "Thanks a lot "])));
    const offers = await open.label(3, truth, "random");
    expect(offers.filter(({ row }) => /Thanks/.test(row.input))).toHaveLength(1);
    await open.write();
    const copies = (await readBack(open)).filter(({ input }) => /Thanks/.test(input));
    expect(copies).toHaveLength(61);
    expect(copies.filter(({ random }) => random).length).toSatisfy((count) => count >= 1 && count < 10);
  });

  it.each([
    ["a batch's answers", "text,team,team_confidence\nHi,refund,0.9"],
    ["something else", "text,team,size\nHi,Rovers,11"],
  ])("keeps its labels apart from a column of the question's name that holds %s", async (_, content) => {
    const open = await opened(saved(content));
    await open.label(1);
    expect(await open.table()).toBe(`${content.replace("\n", ",label,random\n")},technical,no\n`);
    await expect(opened(saved(content), { questions: { team, urgent: predicate("Urgent?") } })).rejects.toThrow(
      "holds something else",
    );
  });

  it("is never written over somebody's work", async () => {
    const file = saved(csv(TEXTS));
    const open = await opened(file);
    await open.table();
    await open.label(1);
    writeFileSync(open.paths.table, `${await open.table()}41,Mine,refund,no\n`);
    await expect(open.write()).rejects.toThrow("already exists");
    await expect(opened(file)).rejects.toThrow("--overwrite");
    await expect(opened(file, { out: file, overwrite: true })).rejects.toThrow("a file that this command reads");
    expect(await (await opened(file, { overwrite: true })).table()).not.toContain("Mine");
  });
});

describe("the random sample", () => {
  const MANY = Array.from({ length: 200 }, (_, at) => `${TEXTS[at % 40]} of ${at}`);
  async function randomIn(open) {
    await open.write();
    return (await readBack(open)).filter(({ random }) => random).map(({ input }) => input);
  }

  it("ends at a row that was skipped, until that has its label", async () => {
    const file = saved(csv(MANY));
    const open = await opened(file);
    await open.label(3, truth, "random");
    const [skipped] = await open.next(1, "random");
    await open.label(10, truth, "random");
    expect(await randomIn(open)).toHaveLength(3);
    expect(open.labelling.standing()).toMatchObject({ random: 3, warnings: [expect.stringContaining("lacks 1 row")] });
    const again = await opened(file);
    expect(await again.label(1, truth, "random")).toMatchObject([{ row: { key: skipped.row.key } }]);
    expect(await randomIn(again)).toHaveLength(14);
  });

  it("has the labels that the file itself calls random", async () => {
    const lines = MANY.map((input, at) => (at % 4 ? `${input},,` : `${input},${truth({ row: { input } })},yes`));
    const open = await opened(saved(["text,team,random", ...lines].join("\n")));
    expect(open.labelling.standing()).toMatchObject({ random: 50, warnings: [] });
    expect(await randomIn(open)).toHaveLength(50);
  });

  it("stays as it is when the file is sorted, and takes new rows in their share when it grows", async () => {
    const file = saved(csv(MANY.slice(0, 100)));
    const first = await opened(file);
    await first.label(15, truth, "random");
    const drawn = await randomIn(first);
    writeFileSync(file, csv(MANY.slice(0, 100).sort()));
    expect(await randomIn(await opened(file))).toEqual(drawn.sort());
    writeFileSync(file, csv(MANY));
    const [grown, fresh] = [await opened(file), await opened(saved(csv(MANY)))];
    expect((await randomIn(grown)).length).toBeLessThan(8);
    await grown.label(20, truth, "random");
    await fresh.label(35, truth, "random");
    expect(await randomIn(grown)).toEqual(await randomIn(fresh));
  });
});

describe("after a restart", () => {
  it("finds its labels in a file that was sorted, grown and edited, and asks for none of them again", async () => {
    const file = saved(csv(TEXTS));
    const [gone, ...kept] = await (await opened(file)).label(10);
    writeFileSync(file, csv(["New", ...TEXTS.toReversed().map((text) => (text === gone.row.input ? "Edited" : text))]));
    const open = await opened(file);
    expect(open.labelling.standing()).toMatchObject({ rows: 41, labelled: 9, random: 2 });
    expect(open.labelling.standing().warnings).toEqual([expect.stringContaining("no longer has 1 labelled text")]);
    await open.write();
    expect((await readBack(open)).map(({ input }) => input).sort()).toEqual(kept.map(({ row }) => row.input).sort());
    expect((await open.next(99)).filter(({ row, random }) => row.labels.size > 0 && !random)).toEqual([]);
  });

  it("offers the labels of an earlier wording, which then only teach", async () => {
    const file = saved(csv(TEXTS));
    const refunds = (await (await opened(file)).label(10)).filter((offer) => truth(offer) === "refund").length;
    const questions = { team: choice("Who?", ["refund", "bug"]) };
    const { labelling } = await opened(file, { questions });
    expect(labelling.standing()).toMatchObject({
      labelled: 0,
      earlier: [{ instructions: "Which team?", count: refunds }],
    });
    const renamed = await opened(file, { questions, rename: [["technical", "bug"]] });
    expect(renamed.labelling.standing().earlier[0].count).toBe(10);
    await labelling.carryOver("team");
    expect(labelling.standing()).toMatchObject({ labelled: refunds, random: 0, earlier: [] });
  });

  it("meets the labels of another process as those of another tab", async () => {
    const file = saved(csv(TEXTS));
    const [first, second] = [await opened(file), await opened(file)];
    const [{ row }] = await first.label(1, () => "refund");
    const change = {
      id: row.key,
      name: "team",
      over: null,
      label: { value: "technical", source: "page", random: false },
    };
    expect(await second.labelling.change(change)).toMatchObject({ isSaved: false, after: { value: "refund" } });
  });
});

it("learns from the labels that a file has, disputes a wrong one, and suggests nothing for a random row", async () => {
  const labelOf = (input, at) =>
    at >= 30 ? "" : at === 7 ? "technical" : at === 8 ? "legal" : truth({ row: { input } });
  const open = await opened(
    saved(["text,label", ...TEXTS.map((text, at) => `${text},${labelOf(text, at)}`)].join("\n")),
  );
  await open.labelling.settled();
  expect(open.labelling.standing()).toMatchObject({ labelled: 29, random: 0, disputed: 1 });
  expect(open.labelling.standing().warnings[0]).toContain('line 10 has the label "legal"');
  expect(await open.label(9, truth, "disputed")).toMatchObject([{ row: { input: TEXTS[7] }, suggested: "refund" }]);
  await open.labelling.settled();
  const offers = await open.label(5);
  expect(offers.map(({ answer }) => answer?.choice)).toEqual([...offers.slice(0, 4).map(truth), undefined]);
  await open.labelling.settled();
  const { disputed, questions } = open.labelling.standing();
  expect([disputed, questions[0].curve.at(-1)]).toMatchObject([0, { rows: 1, correct: 1 }]);
  expect(await open.table()).toContain(`${TEXTS[7]},refund,`);
});

it("offers a row of a long file before the rest has been read", async () => {
  const file = saved(csv(Array.from({ length: 20_000 }, (_, at) => `Row ${at}`)));
  const { labelling } = await labelFile({ file, questionsFile: file, questions: { team }, onWarning() {} });
  labelling.close();
  expect(await labelling.next("unsure", 1, { taken: () => new Set(), hold() {} })).toHaveLength(1);
  expect(labelling.standing().rows).toBeLessThan(20_000);
  await labelling.settled();
  expect(labelling.standing()).toMatchObject({ rows: 20_000, isRead: true, undrawn: 2000 });
});

it.each([
  [["rows.csv"], "labelling a file takes its questions"],
  [["rows.csv", "yes", "--questions", "q.json"], "a value is for one answer of the journal"],
  [["rows.csv", "--questions", "q.json", "--out", "rows.xlsx"], "End its name in .csv or .tsv"],
  [["rows.csv", "--questions", "q.json", "--column", "body"], 'has no column "body"'],
])("refuses sayso label %j", async (args, message) => {
  const cwd = join(saved(csv(TEXTS)), "..");
  writeFileSync(join(cwd, "q.json"), JSON.stringify({ team }));
  expect(await sayso(["label", ...args], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

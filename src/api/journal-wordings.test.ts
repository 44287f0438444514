import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { sayso, scratchFolder } from "../../test/run.js";
import { choice } from "../core/questions.js";
import { decide, label } from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { decided, freshJournal, gathered, team } from "../journal/fixtures/journal.js";
import { evaluate } from "./evaluate-call.js";
import { journalRows } from "./journal-rows.js";

freshJournal();

const LABELS = { "Give me my money back": "refund", "The app crashes": "technical", "Nice weather": "other" };
beforeEach(async () => {
  for (const [input, value] of Object.entries(LABELS))
    await label((await decided(input, { team: "other" })).id, value, { random: true });
});

const renamed = choice(team.instructions, { refund: team.options.refund, bug: null, other: null });
const rename = [["technical", "bug"]];

function folderWith(questions) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "q.json"), JSON.stringify(questions));
  return cwd;
}

it("carries labels to a renamed option, as random as they were, unless the text has a newer one", async () => {
  const { id } = await decide({ input: "nice weather", questions: { route: renamed }, model: scriptedModel() });
  await label(id, "refund");
  expect(await gathered(journalRows({ questions: { route: renamed }, rename }))).toMatchObject([
    { input: "nice weather", name: "route", label: "refund", random: false },
    { name: "route", question: renamed, label: "refund", random: true },
    { name: "route", question: renamed, label: "bug", random: true },
  ]);
});

it("measures a model on carried labels, but not the answers to the earlier question", async () => {
  const options = { fromJournal: true, questions: { team: renamed }, rename: { technical: "bug" } };
  await expect(evaluate(options)).rejects.toThrow("an earlier wording");
  expect(await evaluate({ ...options, model: scriptedModel({ team: "bug" }) })).toMatchObject({
    rows: 3,
    accuracy: 1 / 3,
  });
});

it("learns from a file with renamed labels, as the manual has it", async () => {
  const cwd = folderWith({ team: choice("Which?", ["defect", "money"]) });
  writeFileSync(join(cwd, "tickets.csv"), "text,team\nIt crashes,bug\nPay me back,refund\nA wrong bill,billing\n");
  const args = docExample("docs/reference/learn.md", "--rename bug").trim().split(" ").slice(1);
  const { reports } = JSON.parse((await sayso([...args, "--no-reader", "--json"], { cwd })).stdout);
  expect(reports.team).toMatchObject({ rows: 3, withoutExamples: [] });
});

it("offers a reworded question's labels, with a flag that takes them but lets none certify", async () => {
  const cwd = folderWith({ team: { ...renamed, instructions: "Who should take this?" } });
  const args = "learn --from-journal --questions q.json --out a.sayso.json --no-reader --json --max-error 0.9".split(
    " ",
  );
  const { stderr } = await sayso(args, { cwd });
  const [, flag = ""] = /has 3 labels for "Which team\?"\. To take them, add (.*)/.exec(stderr) ?? [];
  args.push(...flag.split(" "));
  expect((await sayso(args, { cwd })).stderr).toContain('Add --rename "technical=NEW"');
  const taken = await sayso([...args, "--rename", "technical=bug"], { cwd });
  expect(JSON.parse(taken.stdout).reports.team).toMatchObject({ rows: 3, certificate: { certified: false, rows: 0 } });
  expect(taken.stderr).toContain("do not certify");
});

it("offers nothing for a question that is unlike the others", async () => {
  const rows = journalRows({ questions: { lang: choice("Which language?", ["en", "de"]) }, labelsFrom: [] });
  await expect(gathered(rows)).rejects.toThrow("that fits\nLabel some");
});

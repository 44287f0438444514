import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { root, sayso, scratchFolder, script } from "../../test/run.js";
import { predicate } from "../core/questions.js";
import { startFakeEndpoint } from "../entries/testing.js";
import { folder, team, tickets } from "../learn/fixtures/tickets.js";
import { readLearnedFile } from "../models/learned/file.js";
import { LATEST } from "../models/local/recipes.js";
import { csvLine } from "../tables/write-rows.js";
import { learn } from "./learn.js";

const example = (phrase) => docExample("docs/reference/learn.md", phrase);
const questionsFile = join(folder, "questions.json");

describe("the manual's examples", () => {
  const cwd = scratchFolder();
  let learning = { code: -1, stdout: "" };
  beforeAll(async () => {
    for (const name of ["examples", "node_modules", "dist"]) symlinkSync(join(root, name), join(cwd, name));
    writeFileSync(join(cwd, "package.json"), readFileSync(join(root, "package.json")));
    learning = await sayso(example("sayso learn examples").trim().split(" ").slice(1), { cwd });
  });

  it("certifies a threshold, in the words that the guide shows", () => {
    // Another processor may round the embeddings differently.
    const figureless = (text) => text.replace(/\d+\.\d+|\d+ kB/g, "#");
    expect(figureless(learning.stdout)).toBe(figureless(docExample("docs/guides/learn.md", "Wrote triage")));
    expect(learning).toMatchObject({ code: 0, stdout: expect.stringContaining("the error is under 5%") });
  });

  it("renews it with the page's command", async () => {
    const month = scratchFolder();
    cpSync(join(cwd, "triage.sayso.json"), join(month, "triage.sayso.json"));
    const rows = tickets.map(({ input, label }) => csvLine([`Hello. ${input}`, label]));
    writeFileSync(join(month, "this-month.csv"), `text,team\n${rows.join("")}`);
    const renewed = await sayso(example("sayso certify").trim().split(" ").slice(1), { cwd: month });
    expect(renewed).toMatchObject({ code: 0, stdout: expect.stringContaining("a new threshold") });
  });

  it("passes the gate of the page on measuring, as its own baseline", async () => {
    const ci = scratchFolder();
    for (const name of ["new", "old"]) cpSync(join(cwd, "triage.sayso.json"), join(ci, `${name}.sayso.json`));
    cpSync(questionsFile, join(ci, "questions.json"));
    writeFileSync(join(ci, "checked.csv"), "text,team\nYou took my money twice this month.,billing\n");
    const command = docExample("docs/reference/eval.md", "--baseline").replace("fraud", "billing");
    const gated = await sayso([...command.trim().split(" ").slice(1), "--json"], { cwd: ci });
    expect([gated.code, JSON.parse(gated.stdout).baseline]).toMatchObject([0, { rows: 1, worse: false }]);
  });

  it("certifies nothing again from its own rows, and renews its threshold from fresh ones", async () => {
    const flags = ["--max-error", "0.25"];
    const own = await sayso(
      ["eval", "examples/learn/tickets.csv", "--questions", questionsFile, "--model", "triage.sayso.json", ...flags],
      { cwd },
    );
    expect(own.stdout).toMatch(/Nothing is certified.*made from these rows \(0 are new/);
    const copy = join(scratchFolder(), "copy.sayso.json");
    writeFileSync(copy, readFileSync(join(cwd, "triage.sayso.json")));
    const before = readLearnedFile(readFileSync(copy, "utf8"), copy);
    const certify = (rows) =>
      sayso(["certify", copy, "-", "--format", "jsonl", ...flags], {
        input: rows.map((row) => JSON.stringify(row)).join("\n"),
      });
    const rows = tickets.slice(0, 30);
    expect(await certify(rows)).toMatchObject({ code: 1, stdout: expect.stringContaining("keeps the threshold") });
    const fresh = rows.map(({ input, label }) => ({ input: `Hello. ${input}`, label }));
    expect(await certify(fresh)).toMatchObject({ code: 0, stdout: expect.stringContaining("a new threshold") });
    expect(readLearnedFile(readFileSync(copy, "utf8"), copy)).toMatchObject({
      revision: before.revision,
      questions: [{ certified: { maxError: 0.25, rows: 30 } }],
    });
  });

  it("answers in a cascade", async () => {
    const neverAudited = "Math.random = () => 0.5;";
    expect((await script(neverAudited + example("cascade("), { cwd })).stdout).toBe("shipping triage.sayso.json\n");
  });

  it("passes unsure text on to --fallback", async () => {
    const fake = await startFakeEndpoint({ script: { "*": "bug" } });
    const home = scratchFolder();
    writeFileSync(
      join(home, "config.jsonc"),
      JSON.stringify({ decisions: { provider: "openai", endpoint: fake.endpoints.decisions, model: "m" } }),
    );
    const source = async (text) => {
      const flags = ["--questions", questionsFile, "--model", "triage.sayso.json", "--fallback", "openai/m", "--json"];
      return JSON.parse((await sayso(["ask", "--text", text, ...flags], { cwd, env: { SAYSO_HOME: home } })).stdout)
        .sources.team;
    };
    expect(await source("Please refund the invoice.")).toMatchObject({ model: "triage.sayso.json", certified: true });
    expect((await source("Who painted the Mona Lisa?")).model).not.toContain("triage");
    expect(fake.requests).toHaveLength(1);
    await fake.close();
  });

  it("learns from the journal, and certifies on its random labels only", async () => {
    const env = { SAYSO_HOME: scratchFolder() };
    writeFileSync(join(env.SAYSO_HOME, "config.jsonc"), '{"journal": true}');
    const labelling = `import { decide, label } from "sayso";
      const questions = { team: ${JSON.stringify(team)} };
      await Promise.all(${JSON.stringify(tickets.slice(0, 100))}.map(async (row, index) => {
        const { id } = await decide({ input: row.input, questions, model: "triage.sayso.json" });
        await label(id, row.label, { random: index < 30 });
      }));`;
    expect(await script(labelling, { cwd, env })).toMatchObject({ code: 0 });
    const flags = ["--from-journal", "--out", "next.sayso.json", "--max-error", "0.25", "--no-reader", "--json"];
    const { reports } = JSON.parse((await sayso(["learn", ...flags], { cwd, env })).stdout);
    expect(reports.team).toMatchObject({ rows: 70, certificate: { certified: true, rows: 30 } });
  });

  it("learns in code from two rows, with the reader", async () => {
    const { code, stdout } = await script(example("await learn("), { cwd });
    expect([code, stdout, existsSync(join(cwd, "refund.sayso.json"))]).toEqual([
      0,
      expect.stringContaining("reader"),
      true,
    ]);
    expect(JSON.parse(readFileSync(join(cwd, "refund.sayso.json"), "utf8")).features.reader.recipe).toEqual(LATEST);
  });
});

it("takes the catch-all that the command names", async () => {
  const out = join(scratchFolder(), "a.sayso.json");
  const flags = ["--questions", questionsFile, "--out", out, "--no-reader", "--format", "jsonl", "--catch-all"];
  const input = tickets
    .slice(0, 30)
    .map((row) => JSON.stringify(row))
    .join("\n");
  expect(await sayso(["learn", "-", ...flags, "misc"], { input })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"misc"'),
  });
  await sayso(["learn", "-", ...flags, "bug"], { input });
  const { stdout } = await sayso([
    "ask",
    "--questions",
    questionsFile,
    "--model",
    out,
    "--text",
    "Who painted it?",
    "--json",
  ]);
  expect(JSON.parse(stdout).answers.team.choice).toBe("bug");
});

describe("the file that is written", () => {
  const rows = tickets.slice(0, 8);
  const lines = rows.map((one) => JSON.stringify(one)).join("\n");
  const command = (cwd, table, ...more) =>
    sayso(["learn", table, "--format", "jsonl", "--questions", questionsFile, "--no-reader", "--out", ...more], {
      cwd,
    });

  it("replaces a learned file unasked, through its link, and any other only with overwrite", async () => {
    const cwd = scratchFolder();
    const [out, target] = [join(cwd, "a.sayso.json"), join(cwd, "notes.json")];
    writeFileSync(target, '{"notes": 1}');
    symlinkSync(target, out);
    const options = { rows, questions: { team }, reader: false, out };
    await expect(learn(options)).rejects.toThrow(/already exists\n.*overwrite/);
    expect(readFileSync(target, "utf8")).toBe('{"notes": 1}');
    const first = await learn({ ...options, overwrite: true });
    const second = await learn({ ...options, rows: rows.slice(1) });
    expect([first.file === second.file, readFileSync(target, "utf8")]).toEqual([false, second.file]);
  });

  it("is never an input, under any name", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "rows"), lines);
    symlinkSync("rows", join(cwd, "a.sayso.json"));
    const { code, stderr } = await command(cwd, "rows", "a.sayso.json", "--overwrite");
    expect([code, stderr]).toEqual([2, expect.stringContaining("a file that this command reads")]);
    expect(readFileSync(join(cwd, "rows"), "utf8")).toBe(lines);
  });

  it("is no more open than the rows", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "rows"), lines, { mode: 0o600 });
    writeFileSync(join(cwd, "old.sayso.json"), '{"format": "sayso-learned"}', { mode: 0o644 });
    for (const out of ["new/a.sayso.json", "old.sayso.json"]) {
      await command(cwd, "rows", out);
      expect(statSync(join(cwd, out)).mode & 0o777).toBe(0o600);
    }
  });
});

const row = { input: "text", label: true };
it.each([
  [{ rows: "text" }, "rows is not a list"],
  [{ rows: [] }, 'no row has a label for "q"'],
  [{ rows: [row, null] }, "row 2 is not an object"],
  [{ rows: [{ ...row, input: " " }] }, "row 1: input is empty"],
  [{ rows: [{ ...row, label: "maybe" }] }, 'row 1 has the label "maybe"'],
  [{ rows: [{ ...row, name: "r" }] }, 'row 1 names no question: "r"'],
  [{ questions: undefined }, "row 1 has no question"],
  [{}, 'every label of "q" is true'],
  [{ out: "model.json" }, "End the name in .sayso.json"],
  [{ out: join(questionsFile, "a.sayso.json") }, "cannot be written"],
  [{ maxError: 5 }, "maxError is 5"],
  [{ embedder: "multilingal" }, 'Did you mean "multilingual"?'],
  [{ maxErorr: 0.05 }, 'Did you mean "maxError"?'],
])("refuses %j, and writes nothing", async (change, message) => {
  const target = scratchFolder();
  const options = { rows: [row], questions: { q: predicate("Is it?") }, out: join(target, "a.sayso.json") };
  await expect(learn({ ...options, ...change })).rejects.toThrow(message);
  expect(readdirSync(target)).toEqual([]);
});

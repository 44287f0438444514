import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { root, sayso, scratchFolder, script } from "../../test/run.js";
import { predicate } from "../core/questions.js";
import { startFakeEndpoint } from "../entries/testing.js";
import { folder, team, tickets } from "../learn/fixtures/tickets.js";
import { learn } from "./learn.js";

const example = (phrase) => docExample("docs/learn.md", phrase);
const questionsFile = join(folder, "questions.json");

describe("the worked example", () => {
  const cwd = scratchFolder();
  let learning = { code: -1, stdout: "" };
  beforeAll(async () => {
    for (const name of ["examples", "node_modules", "dist"]) symlinkSync(join(root, name), join(cwd, name));
    writeFileSync(join(cwd, "package.json"), readFileSync(join(root, "package.json")));
    learning = await sayso(example("sayso learn examples").trim().split(" ").slice(1), { cwd });
  });

  it("certifies a threshold, in the words that the page shows", () => {
    // Another processor may round the embeddings differently.
    const figureless = (text) => text.replace(/\d+\.\d+|\d+ kB/g, "#");
    expect([learning.code, figureless(learning.stdout)]).toEqual([0, figureless(example("Wrote triage"))]);
    const threshold = (text) => Number(/minConfidence: ([\d.]+)/.exec(text)[1]);
    expect(threshold(learning.stdout)).toBeCloseTo(threshold(example("decisionEdge({")), 2);
  });

  it("routes a ticket, and sends a stray one to a person", async () => {
    expect(await script(example("decisionEdge({"), { cwd })).toEqual({
      code: 0,
      stdout: "billing\nperson\n",
      stderr: "",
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
    expect(await source("Please refund the invoice.")).toEqual({ model: "triage.sayso.json", certified: true });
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
  [{ out: join(questionsFile, "a.sayso.json") }, "cannot write"],
  [{ maxError: 5 }, "maxError is 5"],
  [{ embedder: "multilingal" }, 'Did you mean "multilingual"?'],
  [{ maxErorr: 0.05 }, 'Did you mean "maxError"?'],
])("refuses %j, and writes nothing", async (change, message) => {
  const target = scratchFolder();
  const options = { rows: [row], questions: { q: predicate("Is it?") }, out: join(target, "a.sayso.json") };
  await expect(learn({ ...options, ...change })).rejects.toThrow(message);
  expect(readdirSync(target)).toEqual([]);
});

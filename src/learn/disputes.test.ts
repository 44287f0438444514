import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sayso, scratchFolder } from "../../test/run.js";
import { score } from "../core/questions.js";
import { rememberingEmbedder as embedder, folder, team, tickets } from "./fixtures/tickets.js";
import { learnFile } from "./learn-file.js";

const learned = (rows, options = {}) => learnFile({ rows, questions: { team }, ...options }, { embedder });
const reportOn = async (rows, options = {}) => (await learned(rows, options)).reports.team;
const teams = Object.keys(team.options);
const wrong = (row) => ({ ...row, label: teams[(teams.indexOf(row.label) + 1) % teams.length] });
const clean = tickets.slice(0, 120);
const FLIPPED = [4, 37, 90];
const flipped = clean.map((row, index) => (FLIPPED.includes(index) ? wrong(row) : row));

describe("disputed labels", () => {
  it("are the flipped ones, with the label that they had, surest first", async () => {
    const { disputed } = await reportOn(flipped);
    expect(disputed.toSorted((a, b) => a.row - b.row)).toMatchObject(
      FLIPPED.map((index) => ({ ...flipped[index], row: index + 1, suggested: clean[index].label })),
    );
    expect(disputed).toEqual(disputed.toSorted((a, b) => b.confidence - a.confidence));
    expect((await reportOn(clean)).disputed.length).toBeLessThan(3);
  });

  it("are listed for each copy, with its id", async () => {
    const { disputed } = await reportOn([...flipped, { ...flipped[4], id: "again" }]);
    expect(disputed.filter(({ input }) => input === flipped[4].input)).toMatchObject([
      { row: 5 },
      { row: 121, id: "again" },
    ]);
  });

  it("are never an option's only example", async () => {
    const rows = [...clean.filter(({ label }) => label !== "bug"), clean.find(({ label }) => label === "bug")];
    expect((await reportOn(rows)).disputed).toEqual([]);
  });

  it("name a score's levels", async () => {
    const { disputed } = await reportOn(flipped, { questions: { team: score("Which team?", teams) } });
    expect(disputed).toContainEqual(expect.objectContaining({ ...flipped[4], suggested: clean[4].label }));
  });

  it("are printed with their lines in the file", async () => {
    const cwd = scratchFolder();
    const lines = flipped.map(({ input, label }) => `"${input.replaceAll('"', '""')}",${label}`);
    writeFileSync(join(cwd, "rows.csv"), ["text,team", "Not labelled yet,", ...lines].join("\n"));
    const flags = ["--questions", join(folder, "questions.json"), "--out", "a.sayso.json", "--no-reader"];
    const { stdout } = await sayso(["learn", "rows.csv", ...flags], { cwd });
    expect(stdout).toContain("3 labels may be wrong:");
    expect(stdout).toContain(`line 7: ${flipped[4].label} → ${clean[4].label} (`);
  });
});

describe("a model's labels", () => {
  const byModel = (rows) => rows.map((row) => ({ ...row, modelLabelled: true }));

  it("teach, but neither certify nor count towards the accuracy", async () => {
    const alone = await reportOn(byModel(flipped), { maxError: 0.25 });
    expect(alone).toMatchObject({ rows: 120, modelLabelled: 120, disputed: [], certificate: { certified: false } });
    expect(alone.crossValidated).toBeUndefined();
    const mixed = await reportOn([...clean.slice(0, 30), ...byModel(clean.slice(30))]);
    expect(mixed).toMatchObject({ rows: 120, modelLabelled: 90, crossValidated: { rows: 30 } });
  });

  it("give way to a person's label of the same text", async () => {
    const shouted = clean.slice(0, 20).map((row) => wrong({ ...row, input: row.input.toUpperCase() }));
    expect((await learned([...byModel(shouted), ...clean])).file).toBe((await learned(clean)).file);
  });
});

import { linkSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { sayso } from "../../../test/run.js";
import { label } from "../../api/label.js";
import { score } from "../../core/questions.js";
import { scriptedModel } from "../../entries/testing.js";
import { inJournal, journalPath } from "../../journal/database.js";
import { decided, freshJournal, gathered, logged, urgent } from "../../journal/fixtures/journal.js";
import { topQuestions, totals } from "../../journal/questions.js";
import { withFallback } from "../../models/wrappers/fallback.js";
import { withJournal } from "../../models/wrappers/journal.js";
import { labelledRows } from "../../tables/labelled-rows.js";
import { time } from "../flags/journal.js";

freshJournal();

const json = async (...args) => JSON.parse((await sayso([...args, "--json"])).stdout);

it("lists the newest decisions, with ids that sayso label takes", async () => {
  await decided("An old one", { urgent: 0.2 }, { daysAgo: 1 });
  await decided("Refund\nme \u001b[31mnow", { urgent: 0.9, team: "refund" }, { origin: "edge" });
  const lines = (await sayso(["log"])).stdout.split("\n");
  expect(lines[1]).toMatch(/edge +urgent +yes +0\.80 +scripted +Refund me \uFFFD\[31mnow/);
  expect(lines[3]).toContain("An old one");
  const labelled = await sayso(["label", lines[1].slice(0, 8), "technical", "--question", "team", "--random"]);
  expect(labelled.stdout).toContain("technical; the model was wrong");
  expect(await json("log", "--labelled")).toMatchObject([
    { labels: { team: { value: "technical", source: "cli", random: true } } },
  ]);
  expect(await json("label", lines[1].slice(0, 8), "--remove", "--question", "team")).toMatchObject({ label: null });
});

it("filters by time, origin, model, question, label, confidence and text", async () => {
  const old = await decided("Old 100% ticket", { urgent: 0.55 }, { daysAgo: 10, origin: "batch" });
  await decided("New", { urgent: 1, team: "refund" }, { id: "acme/latest", source: { model: "acme/1" } });
  await label(old.id, true);
  const inputs = async (filter) => (await logged(filter)).map(({ input }) => input.slice(0, 3)).join();
  for (const filter of [
    { since: time("2d") },
    { model: "acme/1" },
    { model: "acme/latest" },
    { question: "team" },
    { labelled: false },
  ]) {
    expect(await inputs(filter)).toBe("New");
  }
  for (const filter of [
    { until: time("1 week") },
    { origin: "batch" },
    { below: 0.5 },
    { search: "0% TICK" },
    { id: old.id.slice(0, 8) },
  ]) {
    expect(await inputs(filter)).toBe("Old");
  }
  expect(await json("log", "--since", "2d", "--question", "team")).toMatchObject([{ input: "New" }]);
  expect((await json("log", "--pick", "random")).length).toBe(3);
});

it("reads a time as an age or an ISO date, and nothing else", () => {
  expect(time("2026-01-31")).toEqual(new Date(2026, 0, 31));
  expect(time("2026-01-31T09:00Z").toISOString()).toBe("2026-01-31T09:00:00.000Z");
  for (const text of ["30", "01/02/2026", "2026-02-30", "2026-13-01", "5ms", "3 months", ""])
    expect(() => time(text)).toThrow("Give an age");
});

it("exports rows that a spreadsheet shows as text, to a private file", async () => {
  await label((await decided("=1+1")).id, false);
  const out = join(process.env.SAYSO_HOME, "rows.csv");
  expect(await sayso(["log", "--out", out])).toMatchObject({ code: 0, stdout: "" });
  expect(readFileSync(out, "utf8").split("\n")[1]).toMatch(
    /,code,"'=1\+1",urgent,true,0\.8,scripted,,false,code,false,/,
  );
  if (process.platform !== "win32") expect(statSync(out).mode & 0o777).toBe(0o600);
  expect(JSON.parse((await sayso(["log", "--format", "jsonl"])).stdout)).toMatchObject({ input: "=1+1", label: false });
});

it("replaces a file only with --overwrite, as a private one, and the journal never", async () => {
  await decided("x");
  const [out, link] = ["labels.csv", "link.csv"].map((name) => join(process.env.SAYSO_HOME, name));
  writeFileSync(out, "my labels", { mode: 0o644 });
  expect(await sayso(["log", "--out", out])).toMatchObject({ code: 2, stderr: expect.stringContaining("--overwrite") });
  expect(readFileSync(out, "utf8")).toBe("my labels");
  await sayso(["log", "--out", out, "--overwrite"]);
  expect(readFileSync(out, "utf8")).toMatch(/^id,time,/);
  if (process.platform !== "win32") expect(statSync(out).mode & 0o777).toBe(0o600);
  linkSync(journalPath(), link);
  for (const path of [link, `${journalPath()}-wal`]) {
    expect((await sayso(["log", "--out", path, "--format", "csv", "--overwrite"])).stderr).toContain(
      "this command reads",
    );
  }
  expect(await logged()).toMatchObject([{ input: "x" }]);
});

it.each(["csv", "tsv", "jsonl"])(
  "exports %s whose inputs, labels and way of picking read back the same",
  async (format) => {
    const model = withJournal(scriptedModel({ stars: 0 }));
    const questions = { stars: score("How many stars?", ["1", "2", "3"]) };
    const rows = [];
    for (const input of ["- it broke", "=1+1", "'=1+1", { subject: "Down" }, '{"subject":"Down"}']) {
      const [{ id }, random] = [await model.decide({ input, questions }), input === "=1+1"];
      await label(id, "2", { random });
      rows.unshift({ id, input, name: "stars", label: 1, random });
    }
    const out = join(process.env.SAYSO_HOME, `rows.${format}`);
    await sayso(["log", "--out", out]);
    expect(await gathered(labelledRows(out))).toMatchObject(rows);
  },
);

it("takes the label 4 for the level of that name, unless told where counting starts", async () => {
  const questions = { stars: score("How many stars?", ["1", "2", "3", "4", "5"]) };
  const { id } = await withJournal(scriptedModel({ stars: 3 })).decide({ input: "Good", questions });
  expect(await label(id, 4)).toMatchObject({ label: { value: 3 }, correct: true });
  expect(await label(id, 4, { levelsFrom: 0 })).toMatchObject({ label: { value: 4 }, correct: false });
  expect((await sayso(["label", id, "4"])).stdout).toBe(`stars of ${id}: 4; the model was right\n`);
  expect((await sayso(["label", id, "4", "--levels-from", "0"])).stdout).toContain(": 5; the model was wrong");
});

it("prunes old entries out of the file, and keeps those with a label unless told otherwise", async () => {
  const old = Array.from({ length: 2100 }, () =>
    decided(`forget me ${"word ".repeat(100)}`, { team: "other" }, { daysAgo: 40 }),
  );
  await Promise.all(old);
  await label((await decided("labelled", { urgent: 1 }, { daysAgo: 40 })).id, true);
  await decided("recent");
  expect(await json("log", "--prune", "30d")).toEqual({ removed: 2100, keptLabelled: 1 });
  expect(readFileSync(journalPath(), "latin1")).not.toContain("forget me");
  expect(statSync(journalPath()).size).toBeLessThan(200_000);
  expect(await inJournal((database) => topQuestions(database, 9))).toMatchObject([{ name: "urgent", answers: 2 }]);
  expect(await json("log", "--prune", "30d", "--with-labelled")).toEqual({ removed: 1, keptLabelled: 0 });
  expect(await inJournal(totals)).toEqual({ answers: 1, labelled: 0, random: 0 });
});

it("refuses to prune with a filter, which it would not heed", async () => {
  await decided("x", undefined, { daysAgo: 9 });
  expect((await sayso(["log", "--prune", "1d", "--origin", "nudge"])).code).toBe(2);
  expect(await logged()).toHaveLength(1);
});

it("warns when the model behind an alias has changed, but not of a fallback", async () => {
  const answeredBy = (model, daysAgo) => decided("x", undefined, { id: "acme/latest", source: { model }, daysAgo });
  await answeredBy("judge-1", 9);
  const outage = scriptedModel(new Error("down"), { id: "acme/latest" });
  const backup = { id: "other/latest", decide: scriptedModel(undefined, { id: "judge-7" }).decide };
  await withJournal(withFallback(outage, backup)).decide({ input: "x", questions: { urgent } });
  for (const model of ["acme/latest", "other/latest", "judge-7"]) {
    expect((await logged({ model }))[0].sources.urgent.model).toBe("judge-7");
  }
  expect((await sayso(["log"])).stderr).toBe("");
  await answeredBy("arbiter", 1);
  expect((await sayso(["log"])).stderr).toContain("the model behind acme/latest changed from judge-1 to arbiter");
  expect((await sayso(["log", "--since", "5d"])).stderr).toBe("");
});

it("shows how often a cascade's audits disagreed", async () => {
  for (const agrees of [true, true, false])
    await decided("x", undefined, { source: { model: "a.sayso.json", audit: { agrees } } });
  await decided("not audited");
  expect((await sayso(["log"])).stderr).toContain("disagreed with 1 of the last 3 audited answers");
});

it("says how to start when there is no journal", async () => {
  expect(await sayso(["log", "--json"])).toEqual({
    code: 0,
    stdout: "[]\n",
    stderr: expect.stringContaining("config set journal true"),
  });
});

import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { expect, it, onTestFinished } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { cli, run, sayso, scratchFolder, script } from "../../test/run.js";
import { label } from "../api/label.js";
import { startFakeEndpoint } from "../entries/testing.js";
import { allItems } from "./all-items.js";
import { inJournal, journalPath } from "./database.js";
import { decided, freshJournal, gathered, logged } from "./fixtures/journal.js";
import { pick } from "./picks.js";
import { topQuestions, totals } from "./questions.js";

freshJournal();

const fixture = (name) => new URL(`fixtures/${name}`, import.meta.url);

const DECIDE = `
  import { decide, predicate } from "sayso";
  import { scriptedModel } from "sayso/testing";
  const model = scriptedModel({ urgent: 0.9 });
  const ask = (input) => decide({ input, questions: { urgent: predicate("Is it urgent?") }, model });`;

it("loses nothing when eight processes start a journal and write at once, and exit straight after", async () => {
  const writers = await Promise.all(
    Array.from({ length: 8 }, (_, writer) =>
      script(`${DECIDE}
        for (let row = 0; row < 100; row++) for (const warning of (await ask("${writer} " + row)).warnings) console.error(warning);
        process.exit(0);`),
    ),
  );
  expect(writers).toEqual(Array(8).fill({ code: 0, stdout: "", stderr: "" }));
  expect(new Set((await logged()).map(({ input }) => input)).size).toBe(800);
  expect((await inJournal(totals)).answers).toBe(800);
});

it("keeps the entry of a process that is killed as soon as it has its answer", async () => {
  await script(`${DECIDE} await ask("last words"); process.kill(process.pid, "SIGKILL");`);
  expect(await logged()).toMatchObject([{ input: "last words", origin: "code" }]);
});

it("leaves everything in the one file when a process exits", async () => {
  await script(`${DECIDE} await ask("x"); process.exit(0);`);
  expect(statSync(`${journalPath()}-wal`, { throwIfNoEntry: false })?.size ?? 0).toBe(0);
});

it("does not lock out another process by checkpointing as it exits", async () => {
  await decided("this process stays");
  await script(`${DECIDE} await ask("this one exits"); process.exit(0);`);
  expect(statSync(`${journalPath()}-wal`).size).toBeGreaterThan(0);
  expect(await logged()).toHaveLength(2);
});

it("records nothing unless it is turned on", async () => {
  writeFileSync(join(process.env.SAYSO_HOME, "config.jsonc"), "{}");
  expect((await script(`${DECIDE} await ask("x");`)).code).toBe(0);
  expect(statSync(journalPath(), { throwIfNoEntry: false })).toBeUndefined();
});

it("opens a journal of version 1, whole, and adds to it", async () => {
  copyFileSync(fixture("version-1.db"), journalPath());
  const expected = JSON.parse(readFileSync(fixture("version-1.json"), "utf8"));
  for (const { answers } of expected) if (answers.mood) answers.mood.level = "furious";
  expect(await logged()).toEqual(expected);
  await label((await decided("new")).id, true);
  expect((await inJournal((database) => topQuestions(database, 1)))[0]).toMatchObject({
    name: "urgent",
    answers: 3,
    labelled: 2,
  });
});

it("stamps the answers of a journal of version 1 as a vendor's or not", async () => {
  copyFileSync(fixture("version-1.db"), journalPath());
  const items = await gathered(allItems({}));
  expect(items.map(({ source, isVendors }) => [source.model, isVendors])).toEqual([
    ...Array(3).fill(["judge-1", true]),
    ["triage.sayso.json", false],
    ["judge-1", true],
  ]);
});

it("refuses a journal of a newer version, and leaves it as it is", async () => {
  copyFileSync(fixture("version-1.db"), journalPath());
  new Sqlite(journalPath()).exec("PRAGMA user_version = 3; PRAGMA wal_checkpoint(TRUNCATE)");
  const before = readFileSync(journalPath());
  expect(await sayso(["log"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/version 3.*\n.*Upgrade sayso/),
  });
  expect((await decided("x")).warnings).toEqual([expect.stringContaining("version 3")]);
  expect(readFileSync(journalPath()).equals(before)).toBe(true);
});

it("picks answers to review from an index, with no scan and no sort", async () => {
  await decided("x");
  const plans = await inJournal((database) => {
    const explained = [];
    const explaining = {
      all(sql, ...parameters) {
        explained.push(
          database
            .all(`EXPLAIN QUERY PLAN ${sql}`, ...parameters)
            .map(({ detail }) => detail)
            .join("; "),
        );
        return [];
      },
    };
    for (const order of ["unsure", "random"])
      for (const questionId of [undefined, 1]) pick(explaining, order, { questionId }, 20);
    topQuestions(explaining, 200);
    return explained;
  });
  expect(plans.map((plan) => /USING INDEX (\w+)/.exec(plan)?.[1])).toEqual([
    "unsure",
    "unsure_by_question",
    "undrawn",
    "undrawn_by_question",
    "questions_by_use",
  ]);
  expect(plans.join()).not.toContain("TEMP B-TREE");
});

it.skipIf(process.platform === "win32")("runs the manual's examples", async () => {
  const fake = await startFakeEndpoint({ script: { "*": 0.9 } });
  onTestFinished(() => fake.close());
  const decisions = { endpoint: fake.endpoints.decisions, wire: "decisions", model: "fake" };
  writeFileSync(join(process.env.SAYSO_HOME, "config.jsonc"), JSON.stringify({ decisions }));
  const shell = (phrase) =>
    run("sh", ["-ec", `sayso() { "$NODE" "$CLI" "$@"; }\n${docExample("docs/reference/journal.md", phrase)}`], {
      cwd: scratchFolder(),
      env: { NODE: process.execPath, CLI: cli },
    });
  expect(await shell("config set journal")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Accuracy +1\.000/),
  });
  expect(await script(docExample("docs/reference/journal.md", "await label("))).toMatchObject({ code: 0, stderr: "" });
  expect(await logged()).toMatchObject([
    { labels: { urgent: { value: true, source: "on-call was paged" } } },
    { labels: { answer: { value: true, source: "cli" } } },
  ]);
  expect(await shell("--prune")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^2 answers[\s\S]*Removed 0/),
  });
});

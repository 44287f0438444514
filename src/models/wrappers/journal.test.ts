import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import Sqlite from "libsql";
import { expect, it } from "vitest";
import { choice } from "../../core/questions.js";
import { scriptedModel } from "../../entries/testing.js";
import { inJournal, journalPath } from "../../journal/database.js";
import { decided, freshJournal, logged, team, urgent } from "../../journal/fixtures/journal.js";
import { withJournal } from "./journal.js";

freshJournal();

const journalFiles = () =>
  readdirSync(process.env.SAYSO_HOME)
    .filter((name) => name.startsWith("journal"))
    .map((name) => join(process.env.SAYSO_HOME, name));

it("records a decision with its id, origin, real model, time and cost", async () => {
  const inner = scriptedModel({ urgent: 0.9, team: { type: "refusal" } });
  const usage = { inputTokens: 12, outputTokens: 2, cost: 0.0004 };
  const sources = { urgent: { model: "acme/judge-1.2", certified: true }, team: { model: "acme/judge-1.2" } };
  const model = {
    id: "acme/judge-latest",
    decide: async (request) => ({ ...(await inner.decide(request)), usage, sources }),
  };
  const request = { input: { subject: "Down", lines: [1, null] }, questions: { urgent, team } };
  const result = await withJournal(model).decide(request, { origin: "edge" });
  const [entry] = await logged();
  expect(entry).toEqual({
    ...request,
    id: result.id,
    time: expect.any(String),
    origin: "edge",
    model: "acme/judge-latest",
    durationMs: expect.any(Number),
    answers: result.answers,
    sources,
    labels: {},
    usage,
    warnings: [],
  });
  expect(Math.abs(Date.parse(entry.time) - Date.now())).toBeLessThan(600_000);
});

it("gives each decision an id of its own, even when the endpoint repeats one", async () => {
  const inner = scriptedModel({ urgent: 0.9 });
  const model = withJournal({
    id: "same",
    decide: async (request) => ({ ...(await inner.decide(request)), id: "one" }),
  });
  const results = await Promise.all(
    Array.from({ length: 250 }, () => model.decide({ input: "x", questions: { urgent } })),
  );
  expect((await logged()).map(({ id }) => id).sort()).toEqual(results.map(({ id }) => id).sort());
});

it("records a decision once, however the wrappers are nested", async () => {
  await withJournal(withJournal(scriptedModel({ urgent: 1 }))).decide({ input: "x", questions: { urgent } });
  expect(await logged()).toHaveLength(1);
});

it("leaves out the calls of eval, and those that fail", async () => {
  await decided("x", { urgent: 1 }, { origin: "eval" });
  await expect(
    withJournal(scriptedModel(new Error("no"))).decide({ input: "x", questions: { urgent } }),
  ).rejects.toThrow("no");
  expect(existsSync(journalPath())).toBe(false);
});

it("keeps any text and any name as it was", async () => {
  const odd = fc.oneof(
    fc.string({ unit: "binary", minLength: 1, maxLength: 8 }).map((text) => `a${text}`),
    fc.constantFrom("__proto__", "a\0b", "\ud800", "'); --"),
  );
  await fc.assert(
    fc.asyncProperty(odd, odd, odd, async (input, name, option) => {
      const questions = Object.fromEntries([
        [
          name,
          choice(
            "Which?",
            Object.fromEntries([
              [option, null],
              ["z", null],
            ]),
          ),
        ],
      ]);
      const { id, answers, warnings } = await withJournal(scriptedModel({ "*": "z" })).decide({ input, questions });
      const [entry] = await logged({ id });
      expect(JSON.stringify([entry.input, entry.questions, entry.answers, warnings])).toBe(
        JSON.stringify([input, questions, answers, []]),
      );
    }),
    { numRuns: 40 },
  );
});

it("writes no secret to the disk, from a text, a JSON member or a question", async () => {
  const key = `sk-proj-${"aB3".repeat(14)}`;
  const input = {
    note: `my key is ${key}, thanks`,
    login: { password: "correct horse" },
    headers: { Authorization: "Basic dXNlcjpw" },
    [key]: 1,
    fields: [{ name: "password", value: 987654321 }],
  };
  const questions = { urgent: { ...urgent, instructions: `Is ${key} leaked?` } };
  await withJournal(scriptedModel({ urgent: 1 })).decide({ input, questions });
  const bytes = journalFiles()
    .map((file) => readFileSync(file, "latin1"))
    .join("");
  expect(bytes).toContain("my key is [REDACTED], thanks");
  for (const secret of [key, "correct horse", "dXNlcjpw", "987654321"]) expect(bytes).not.toContain(secret);
});

it("records a request of very many strings, and finds the one secret among them", async () => {
  const input = Array.from({ length: 100_000 }, (_, at) => `token ${String(at).padStart(20, "x")}`);
  await decided([...input, "password=swordfish"]);
  expect((await logged())[0].input).toEqual([...input, "password=[REDACTED]"]);
});

it.skipIf(process.platform === "win32")("keeps its files readable by their owner alone", async () => {
  await decided("x");
  expect(journalFiles().map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
});

it("warns and still answers while the file is locked, and records again afterwards", async () => {
  await decided("before");
  const other = new Sqlite(journalPath());
  other.exec("BEGIN EXCLUSIVE");
  const result = await decided("during");
  other.exec("ROLLBACK");
  expect(result.answers.urgent.probability).toBe(0.9);
  expect(result.warnings).toEqual([expect.stringMatching(/not recorded.*journal\.db.*locked\nClose/)]);
  await decided("after");
  expect((await logged()).map(({ input }) => input)).toEqual(["after", "before"]);
});

it("waits for a lock that lasts as long as a busy disk may take", async () => {
  await decided("before");
  const other = new Sqlite(journalPath());
  other.exec("BEGIN EXCLUSIVE");
  setTimeout(() => other.exec("ROLLBACK"), 4000);
  expect((await decided("during")).warnings).toEqual([]);
});

it("warns and still answers when the disk is full, and records again once there is room", async () => {
  await inJournal((database) => database.all("PRAGMA max_page_count = 1"));
  const long = "word ".repeat(20_000);
  expect((await decided(long)).warnings).toEqual([expect.stringMatching(/not recorded.*full\nFree some disk space/)]);
  await inJournal((database) => database.all("PRAGMA max_page_count = 100000"));
  expect((await decided(long)).warnings).toEqual([]);
  expect(await logged()).toHaveLength(1);
});

it.each([
  ["is not a database", () => writeFileSync(journalPath(), "not SQLite ".repeat(500)), /not a database\nMove it away/],
  ["is another program's", () => new Sqlite(journalPath()).exec("CREATE TABLE mine (a)"), /not a sayso journal/],
  ["is a folder", () => mkdirSync(journalPath()), /cannot be used/],
])("warns and still answers when the file %s", async (_, spoil, warning) => {
  spoil();
  expect((await decided("x")).warnings).toEqual([expect.stringMatching(warning)]);
});

it("starts a new journal when the old one is deleted under a running process", async () => {
  await decided("old");
  for (const file of journalFiles()) rmSync(file);
  await decided("new");
  expect((await logged()).map(({ input }) => input)).toEqual(["new"]);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { docExample } from "../../../test/doc-examples.js";
import { sayso, scratchFolder } from "../../../test/run.js";
import { label } from "../../api/label.js";
import { DecisionModelError } from "../../core/errors.js";
import { startFakeEndpoint } from "../../entries/testing.js";
import { decided, freshJournal, logged, mood, team, urgent } from "../../journal/fixtures/journal.js";

freshJournal();

const lines = (rows) => `${rows.map((row) => (typeof row === "string" ? row : JSON.stringify(row))).join("\n")}\n`;

/** Names a fake in the settings, which answers each question with the JSON that the input holds after "says ". */
async function obedientModel(options) {
  const script = ({ input }) => {
    if (input === "fail") return new DecisionModelError("too long", { kind: "invalid_request" });
    return { "*": JSON.parse(input.split("says ")[1] ?? "0.9") };
  };
  const fake = await startFakeEndpoint({ script, ...options });
  onTestFinished(() => fake.close());
  const decisions = { provider: "openai", endpoint: fake.endpoints.decisions, wire: "decisions", model: "fake" };
  writeFileSync(join(process.env.SAYSO_HOME, "config.jsonc"), JSON.stringify({ decisions, journal: true }));
  return fake;
}

async function evaluated(rows, ...args) {
  const file = join(scratchFolder(), "rows.jsonl");
  writeFileSync(file, lines(rows));
  const result = await sayso(["eval", file, ...args]);
  return { ...result, report: args.includes("--json") && result.stdout ? JSON.parse(result.stdout) : undefined };
}

const row = (says, truth, question = urgent, rest = {}) => ({
  input: `says ${JSON.stringify(says)}`,
  question,
  label: truth,
  ...rest,
});

const MIXED = [
  row(0.95, true, urgent, { recorded: { jev: { probability: 0.2 } } }),
  row(0.85, false),
  row({ refund: 0.9, technical: 0.1 }, "technical", team, {
    recorded: { jev: { choice: "technical", probabilities: { technical: 0.6 }, partial: true } },
  }),
  row([0.1, 0.2, 0.7], 2, mood),
];

it("reports accuracy, calibration, types, confusions, mistakes and recorded answers, and leaves the journal alone", async () => {
  await obedientModel();
  const { code, report } = await evaluated(MIXED, "--json");
  expect(code).toBe(0);
  expect(report).toMatchObject({
    rows: 4,
    accuracy: 0.5,
    ece: expect.closeTo((0.05 + 0.85 + 0.9 + 0.3) / 4),
    brier: expect.closeTo((0.05 ** 2 + 0.85 ** 2 + 0.9 ** 2 + 0.3 ** 2) / 4),
    levelError: expect.closeTo(0.4),
    types: { predicate: { rows: 2, accuracy: 0.5 }, choice: { accuracy: 0 }, score: { accuracy: 1 } },
    mistakes: [{ line: 3, label: "technical", said: "refund" }, { line: 2 }],
    recorded: {
      jev: { rows: 2, accuracy: 0.5, brier: expect.closeTo(0.4), ours: { rows: 2, brier: expect.closeTo(0.40625) } },
    },
  });
  const { stdout } = await evaluated(MIXED);
  for (const part of [
    "0.500 (95% interval 0.068 to 0.932)",
    "By type",
    "technical → refund",
    "jev, on the same 2 rows",
    "line 3",
  ]) {
    expect(stdout).toContain(part);
  }
  expect(await logged()).toEqual([]);
});

it.each([
  ["a broken line", '{"input": "x", ', /line 3/],
  ["a label that is no option", row("refund", "refnd", team), /line 3.*\n.*Did you mean "refund"/],
  ["an empty input", { input: " ", question: urgent, label: true }, /line 3.*empty/],
])("finds %s before it asks any model", async (_, bad, message) => {
  const fake = await obedientModel();
  const { code, stderr } = await evaluated([MIXED[0], MIXED[1], bad]);
  expect(code).not.toBe(0);
  expect(stderr).toMatch(message);
  expect(fake.requests).toEqual([]);
});

it("stops at --limit, and reads a pipe", async () => {
  const fake = await obedientModel();
  const { stdout } = await sayso(["eval", "-", "--format", "jsonl", "--limit", "2", "--json"], { input: lines(MIXED) });
  expect([JSON.parse(stdout).rows, fake.requests.length]).toEqual([2, 2]);
});

it("counts refused and failed rows openly, and against --min-accuracy", async () => {
  await obedientModel();
  const rows = [row(0.9, true), row({ type: "refusal" }, true), { ...row(0, true), input: "fail" }];
  const { code, report, stderr } = await evaluated(rows, "--json");
  expect([code, report]).toMatchObject([1, { rows: 1, accuracy: 1, refused: 1, failed: 1 }]);
  expect(stderr).toMatch(/line 3: .*too long/);
  const gate = await evaluated(rows.slice(0, 2), "--min-accuracy", "0.6");
  expect(gate).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("1 refused"),
    stderr: expect.stringContaining("0.5000 (1 of 2"),
  });
  expect((await evaluated(rows.slice(0, 2), "--min-accuracy", "0.5")).code).toBe(0);
});

it("retries a busy endpoint", async () => {
  let calls = 0;
  await obedientModel({
    respond: () => (calls++ === 0 ? { status: 429, headers: { "retry-after": "0" } } : undefined),
  });
  expect((await evaluated(MIXED, "--json")).report).toMatchObject({ rows: 4, failed: 0 });
});

it("gives up at once on a wrong key", async () => {
  const fake = await obedientModel({ apiKey: "right" });
  const { code, stdout } = await evaluated(Array(50).fill(MIXED[0]), "--concurrency", "1");
  expect([code, stdout, fake.requests.length]).toEqual([1, "", 1]);
});

it("runs the manual's examples: a choice's threshold is a minConfidence, and few labels certify nothing", async () => {
  const fake = await obedientModel();
  const cwd = scratchFolder();
  const tickets = [
    ...Array(100).fill('"says ""refund""",refund,yes'),
    ...Array(40).fill('"says {""refund"":0.5,""other"":0.5}",technical,no'),
  ];
  writeFileSync(join(cwd, "tickets.csv"), lines(["input,team,unused", ...tickets]));
  writeFileSync(join(cwd, "questions.json"), JSON.stringify({ team }));
  const command = docExample("docs/reference/eval.md", "tickets.csv").trim().split(" ").slice(1);
  expect((await sayso(command, { cwd })).stdout).toMatch(/answers 100 of 140 rows.*\n.*minConfidence: 1 /);
  expect(fake.requests).toHaveLength(140);
  const { stdout } = await evaluated(
    [docExample("docs/reference/eval.md", '"recorded"').trim()],
    "--max-error",
    "0.05",
  );
  expect(stdout).toMatch(/jev +1\.000[\s\S]*Nothing is certified.*\n.*58 more/);
});

describe("--from-journal", () => {
  const labelled = (count, says, truth, options) =>
    Promise.all(
      Array.from({ length: count }, async () => label((await decided("x", { urgent: says })).id, truth, options)),
    );

  it("measures the journal's own answers, and certifies from the random labels only", async () => {
    await labelled(70, 0.99, true, { random: false });
    await labelled(30, 0.99, true, { random: true });
    const args = ["eval", "--from-journal", "--max-error", "0.05", "--json"];
    const { stdout, stderr } = await sayso(args);
    expect(JSON.parse(stdout)).toMatchObject({
      rows: 100,
      certificate: { certified: false, rows: 30, moreLabels: 29 },
    });
    expect(stderr).toContain("only the 30 of 100 labels that were picked at random");
    await labelled(29, 0.99, true, { random: true });
    expect(JSON.parse((await sayso(args)).stdout).certificate).toMatchObject({ certified: true, threshold: 0.98 });
  });

  it("asks a model that is named, and shows the journal's answers beside it", async () => {
    await labelled(2, 0.1, true);
    await obedientModel();
    const { stdout } = await sayso(["eval", "--from-journal", "--model", "openai/fake", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({ accuracy: 1, recorded: { "the journal": { rows: 2, accuracy: 0 } } });
  });

  it("is a wrong call beside a file, as is neither", async () => {
    for (const args of [["rows.csv", "--from-journal"], [], ["rows.csv", "--since", "1d"]]) {
      expect((await sayso(["eval", ...args])).code).toBe(2);
    }
  });
});

it("certifies nothing from rows that say that they were not picked at random", async () => {
  await obedientModel();
  const { stdout } = await evaluated(Array(70).fill(row(1, true, urgent, { random: false })), "--max-error", "0.05");
  expect(stdout).toMatch(/Nothing is certified.*picked at random \(0\)/);
});

it("gives each option's precision and recall, and guards one with --min-recall", async () => {
  await obedientModel();
  const rows = [row("refund", "refund", team), row("other", "refund", team), row("other", "other", team)];
  const { code, report } = await evaluated(rows, "--json", "--min-recall", "refund=0.5");
  expect([code, report.questions[0].options]).toMatchObject([
    0,
    [
      { outcome: "other", precision: 0.5, recall: 1 },
      { outcome: "refund", precision: 1, recall: 0.5 },
    ],
  ]);
  const refused = row({ type: "refusal" }, "refund", team);
  expect(await evaluated([...rows, refused], "--min-recall", "refund=0.5", "--min-recall", "fraud=1")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/refund +2 +1.000 +0.500/),
    stderr: expect.stringMatching(/recall of "refund" is 0.3333.*\n.*no row has the label "fraud"/),
  });
});

it("shows what changed from --baseline, and fails only when surely worse", async () => {
  const answers = [{ type: "predicate", name: "answer", probability: 1 }];
  await obedientModel({
    respond: (sent) => (JSON.stringify(sent).includes('"old"') ? { body: { answers } } : undefined),
  });
  const against = (broken) =>
    evaluated([row(1, true), ...Array(broken).fill(row(0, true))], "--baseline", "openai/old");
  expect(await against(4)).toMatchObject({ code: 0, stdout: expect.stringContaining("not surely worse (p 0.063)") });
  expect(await against(5)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/1.000 → 0.167[\s\S]*line 2 +yes → no \(labelled yes\)/),
    stderr: expect.stringContaining("it broke 5 answers and fixed 0"),
  });
});

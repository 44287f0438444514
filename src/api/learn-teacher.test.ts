import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { cli, sayso, scratchFolder } from "../../test/run.js";
import { DecisionModelError } from "../core/errors.js";
import { predicate, score, tags } from "../core/questions.js";
import { cascade, hostedModel, withFallback } from "../entries/index.js";
import { scriptedModel, startFakeEndpoint } from "../entries/testing.js";
import { decided, freshJournal, gathered } from "../journal/fixtures/journal.js";
import { folder, team, tickets } from "../learn/fixtures/tickets.js";
import { namesJev } from "../learn/vendor-terms.js";
import { readLearnedFile } from "../models/learned/file.js";
import { journalRows } from "./journal-rows.js";
import { learn } from "./learn.js";

freshJournal();

const rows = tickets.slice(0, 24);
const unlabelled = rows.map(({ input }) => ({ input }));
const truth = new Map(tickets.map(({ input, label }) => [input, label]));
const sure = (choice) => ({
  type: "choice",
  choice,
  probabilities: Object.fromEntries(Object.keys(team.options).map((name) => [name, Number(name === choice)])),
});

/** Knows every ticket's team, but for those that `otherwise` answers. */
function oracle(otherwise = (_input) => undefined, id = "oracle") {
  const asked = [];
  async function decide({ input, questions }) {
    asked.push([input, ...Object.keys(questions)]);
    const answerTo = ({ type }) =>
      type === "predicate"
        ? { type, probability: Number(truth.get(input) === "billing") }
        : (otherwise(input) ?? sure(truth.get(input)));
    return { answers: Object.fromEntries(Object.entries(questions).map(([name, one]) => [name, answerTo(one)])) };
  }
  return { id, asked, decide };
}

const taught = (teacher, given, options = {}) =>
  learn({ rows: given, questions: { team }, teacher, reader: false, ...options });

describe("a teacher in learn()", () => {
  it("is asked about each text once, and not where a person has labelled it", async () => {
    const teacher = oracle();
    const shouted = { input: rows[0].input.toUpperCase(), label: null };
    const result = await taught(teacher, [shouted, ...rows.slice(0, 8), ...unlabelled, unlabelled[9]]);
    expect(teacher.asked.map(([input]) => input).sort()).toEqual(
      rows
        .slice(8)
        .map(({ input }) => input)
        .sort(),
    );
    expect(result.teacher).toMatchObject({ model: "oracle", labelled: 17, asked: 16 });
    expect(result.reports.team).toMatchObject({ rows: 24, modelLabelled: 16, crossValidated: { rows: 8 } });
    expect(result.warnings).toContainEqual(expect.stringContaining("Read your vendor's terms"));
  });

  it("certifies nothing", async () => {
    const { reports } = await taught(oracle(), unlabelled, { maxError: 0.4 });
    expect(reports.team.certificate).toMatchObject({ certified: false, rows: 0 });
    expect(reports.team.crossValidated).toBeUndefined();
  });

  it("lets no row certify if it was itself learned from one of them", async () => {
    const [out, given] = [join(scratchFolder(), "old.sayso.json"), tickets.slice(24, 64)];
    const certificateAfter = async (known) => {
      await learn({ rows: known, questions: { team }, reader: false, out });
      return (await taught(out, [...given, ...unlabelled], { maxError: 0.4 })).reports.team.certificate;
    };
    expect(await certificateAfter(tickets.slice(64, 104))).toMatchObject({ certified: true });
    expect(await certificateAfter(given)).toMatchObject({ certified: false, rows: 0 });
  });

  it("hands on which rows it was learned from, so that they never certify its pupil", async () => {
    const [out, known] = [join(scratchFolder(), "old.sayso.json"), tickets.slice(24, 40)];
    await learn({ rows: known, questions: { team }, reader: false, out });
    const { hasSeen } = readLearnedFile((await taught(out, unlabelled)).file, "new.sayso.json");
    expect([known[0], rows[0], tickets[40]].map(({ input }) => hasSeen(input))).toEqual([true, true, false]);
  });

  it("leaves refused, unsure and failed rows unlabelled, and asks only the failed ones again", async () => {
    const out = join(scratchFolder(), "a.sayso.json");
    const even = { ...sure("bug"), probabilities: { billing: 0.25, account: 0.25, bug: 0.25, shipping: 0.25 } };
    const first = oracle((input) => {
      if (input === rows[2].input) throw new DecisionModelError("too long", { kind: "invalid_request" });
      return { [rows[0].input]: { type: "refusal" }, [rows[1].input]: even }[input];
    });
    const given = [...unlabelled, { input: " " }];
    const result = await taught(first, given, { out });
    expect(result.teacher).toMatchObject({ labelled: 21, refused: 1, unsure: 1, failed: 2 });
    expect(result.warnings).toContain("the teacher: line 3: too long");
    expect(result.reports.team.rows).toBe(21);
    const second = oracle();
    expect((await taught(second, given, { out })).teacher).toMatchObject({ labelled: 22, asked: 1, failed: 1 });
    expect(second.asked).toEqual([[rows[2].input, "team"]]);
  });

  it("labels with tags, and with levels whose names are numerals", async () => {
    const questions = { about: tags("About what?", ["money", "parcel"]), stars: score("How good?", ["1", "2", "3"]) };
    const answersTo = (input) => {
      const money = input === rows[0].input ? 0.5 : Number(truth.get(input) === "billing");
      return {
        "about.money": { type: "predicate", probability: money },
        "about.parcel": { type: "predicate", probability: 0.5 },
        stars: { type: "score", probabilities: money === 1 ? [1, 0, 0] : [0, 1, 0] },
      };
    };
    const teacher = { id: "both", decide: async ({ input }) => ({ answers: answersTo(input) }) };
    const result = await taught(teacher, unlabelled, { questions });
    expect(result.teacher).toMatchObject({ labelled: 47, unsure: 1, failed: 0 });
    expect(result.reports).toMatchObject({ about: { modelLabelled: 23 }, stars: { withoutExamples: ["3"] } });
  });

  it("says why, if it labels nothing", async () => {
    const broken = oracle(() => {
      throw new DecisionModelError("too long", { kind: "invalid_request" });
    });
    await expect(taught(broken, unlabelled)).rejects.toThrow("oracle labelled no row: 24 rows, from line 1: too long");
  });

  it("is asked only a question that is new", async () => {
    const [out, teacher] = [join(scratchFolder(), "a.sayso.json"), oracle()];
    await taught(oracle(), unlabelled, { out });
    const questions = { money: predicate("Is it about money?"), team };
    const { reports } = await taught(teacher, unlabelled, { out, questions });
    expect(teacher.asked.map(([, ...names]) => names)).toEqual(rows.map(() => ["money"]));
    expect([reports.money.rows, reports.team.rows]).toEqual([24, 24]);
  });

  it.each([
    [[...unlabelled, { input: "Hi", label: "misc" }], {}, 'row 25 has the label "misc"'],
    [[...unlabelled, null], {}, "row 25 is not an object"],
    [unlabelled, { maxCost: 1 }, "the price of oracle is not known"],
    [unlabelled, { out: join(folder, "questions.json", "a.sayso.json") }, "cannot be written"],
    [unlabelled, { teacher: undefined, maxCost: 1 }, "maxCost is for a teacher"],
  ])("is asked nothing where the run could not end well (%#)", async (given, options, message) => {
    const teacher = oracle();
    await expect(taught(teacher, given, options)).rejects.toThrow(message);
    expect(teacher.asked).toEqual([]);
  });
});

/** A vendor on loopback as the settings' provider, and a folder with a table that has no labels. */
async function vendor(options = {}, model = "big") {
  const fake = await startFakeEndpoint({ model: { ...oracle(), limits: {} }, ...options });
  onTestFinished(() => fake.close());
  const decisions = { provider: "openai", endpoint: fake.endpoints.decisions, model };
  writeFileSync(join(process.env.SAYSO_HOME, "config.jsonc"), JSON.stringify({ decisions, journal: true }));
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, "tickets.csv"),
    ["text", ...rows.map(({ input }) => `"${input.replaceAll('"', '""')}"`)].join("\n"),
  );
  writeFileSync(join(cwd, "q.json"), JSON.stringify({ team }));
  const args = (...more) =>
    `learn tickets.csv --questions q.json --teacher openai/${model} --no-reader --out a.sayso.json`
      .split(" ")
      .concat(more);
  return { fake, cwd, args };
}

describe("sayso learn --teacher", () => {
  it("stops at --max-cost, and over all runs pays for each row once", async () => {
    const { fake, cwd, args } = await vendor({}, "gpt-6-luna");
    const stopped = await sayso(args("--max-cost", "0.0003"), { cwd });
    expect(stopped).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/terms[\s\S]*for about \$[\s\S]*budget of/),
    });
    expect([fake.requests.length > 0, fake.requests.length < 24]).toEqual([true, true]);
    expect(existsSync(join(cwd, "a.sayso.json"))).toBe(false);
    const example = docExample("docs/reference/learn.md", "--teacher openai").trim().split(" ").slice(1);
    const { stdout } = await sayso([...example, "--no-reader"], { cwd });
    expect(stdout).toMatch(/gave 24 labels\.\n.*tokens, \$0\.0[\s\S]*A model labelled 24 of them/);
    expect(stdout).not.toContain("Out of fold");
    expect(fake.requests).toHaveLength(24);
  });

  it("goes on after a kill, and keeps the teacher out of the journal", async () => {
    const killer = { onRequest: () => fake.requests.length === 10 && child.kill("SIGKILL") };
    const { fake, cwd, args } = await vendor(killer);
    const child = spawn(process.execPath, [cli, ...args("--concurrency", "1")], { cwd });
    await once(child, "close");
    const { teacher } = JSON.parse((await sayso(args("--json"), { cwd })).stdout);
    expect(teacher).toMatchObject({ labelled: 24, asked: 15 });
    expect(existsSync(join(process.env.SAYSO_HOME, "journal.db"))).toBe(false);
  });

  it("labels the journal's decisions", async () => {
    const { cwd, fake } = await vendor({ model: scriptedModel({ team: "refund" }) });
    for (const { input } of rows.slice(0, 3)) await decided(input, { team: "other" });
    const flags = "learn --from-journal --teacher openai/big --no-reader --out a.sayso.json --json".split(" ");
    expect(JSON.parse((await sayso(flags, { cwd })).stdout).reports.team).toMatchObject({ rows: 3, modelLabelled: 3 });
    expect(fake.requests).toHaveLength(3);
  });
});

describe("Jev", () => {
  it.each([
    "typesafe/jev-latest",
    "typesafe/next-year",
    "openrouter/~typesafe/jev-latest",
    "chat:openrouter/typesafe/jev-1.14",
    "vercel/typesafe-ai/jev",
    "commandcode/typesafe/jev",
    "api.typesafe.ai/alias",
    "gateway.example/JEV_1",
    "jev-1.14.0+a.sayso.json",
    "a.sayso.json > typesafe/jev-latest",
  ])("is known as %s", (name) => expect(namesJev(name)).toBe(true));

  it.each(["vercel/openai/gpt-6-luna-decisions", "ollama/open-jev", "acme/jevons", "/home/jev/jev-free.sayso.json"])(
    "is not %s",
    (name) => expect(namesJev(name)).toBe(false),
  );

  it("is refused as a teacher before any call, also within a cascade", async () => {
    const { fake } = await vendor();
    const jev = hostedModel({ endpoint: fake.endpoints.systemone, model: "typesafe/jev" });
    for (const teacher of ["openai/jev-latest", jev, cascade(oracle(), jev), withFallback(jev, oracle())])
      await expect(taught(teacher, unlabelled)).rejects.toThrow(/cannot be a teacher.*2\.3\(b\)/);
    expect(fake.requests).toEqual([]);
  });

  it("is refused once it answers behind an alias or as a backup, and its answers are not kept", async () => {
    const out = join(scratchFolder(), "a.sayso.json");
    const down = oracle(() => {
      throw new Error("down");
    });
    const alias = {
      id: "oracle",
      decide: async () => ({ answers: { team: sure("bug") }, sources: { team: { model: "jev-1.14.0" } } }),
    };
    for (const teacher of [alias, withFallback(down, oracle(undefined, "typesafe/jev"))])
      await expect(taught(teacher, unlabelled, { out })).rejects.toThrow(
        "which answered for oracle, cannot be a teacher",
      );
    expect(existsSync(out)).toBe(false);
    expect((await taught(oracle(), unlabelled, { out })).teacher.asked).toBe(24);
  });

  it("gives no labels to learn from the journal, where another vendor does", async () => {
    const info = { local: false };
    await decided("by Jev", { team: "refund" }, { id: "gateway/best", info, source: { model: "jev-1.14.0" } });
    const flags = [
      "learn",
      "--from-journal",
      "--vendor-answers-as-labels",
      "--out",
      join(scratchFolder(), "a.sayso.json"),
    ];
    expect(await sayso(flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Jev's answers cannot be labels"),
    });
    await decided("by another", { team: "refund" }, { id: "acme/judge", info });
    const warnings = [];
    const found = await gathered(
      journalRows({ vendorAnswers: true, teaches: true, onWarning: (one) => warnings.push(one) }),
    );
    expect(found).toMatchObject([{ input: "by another", modelLabelled: true }]);
    expect(warnings).toContainEqual(expect.stringContaining("left out 1 answer of Jev's"));
  });
});

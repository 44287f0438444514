// Seeded simulations through the commands' own code, in worlds whose true error is known.
import { writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { evaluateFile, evaluateJournal } from "../src/api/evaluate-rows.js";
import { journalRows } from "../src/api/journal-rows.js";
import { label } from "../src/api/label.js";
import { scriptedModel } from "../src/entries/testing.js";
import { Scorecard } from "../src/eval/scorecard.js";
import { entries } from "../src/journal/entries.js";
import { EXPORT_COLUMNS, exportRows } from "../src/journal/export.js";
import { decided, freshJournal, urgent } from "../src/journal/fixtures/journal.js";
import { learnFile } from "../src/learn/learn-file.js";
import { renew } from "../src/learn/renew.js";
import { readLearnedFile, withBounds } from "../src/models/learned/file.js";
import { modelOfFile } from "../src/models/learned/model.js";
import { trust } from "../src/server/page/trust.js";
import { certificateText } from "../src/stats/certificate-text.js";
import { seededRandom } from "../src/stats/random.js";
import { labelledRows } from "../src/tables/labelled-rows.js";
import { recordLines } from "../src/tables/write-rows.js";
import { scratchFolder } from "./run.js";

freshJournal();

const maxError = 0.05;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Counts the runs that certify, and those whose certificate is false. A run gives its true error, if it certified. */
async function simulated(runs, run) {
  const errors = [];
  for (let seed = 1; seed <= runs; seed++) errors.push(await run(seededRandom(seed), seed));
  const certified = errors.filter((error) => error !== undefined);
  return { certified: certified.length, broken: certified.filter((error) => error > maxError).length };
}

describe("a learned file", () => {
  // A text is its urgency, from 0 to 1, and a serial number. The automatic mail reads as urgent, and often is not.
  const MAIL = "0.97 automatic";
  const chanceOfYes = (text) => (text === MAIL ? 0.6 : 1 / (1 + Math.exp(-14 * (Number.parseFloat(text) - 0.5))));
  const vectorOf = (text) => {
    const angle = 2 * (Number.parseFloat(text) || 0);
    return Float32Array.of(Math.cos(angle), Math.sin(angle));
  };
  const embedder = {
    id: "angles",
    revision: "1",
    dimensions: 2,
    embed: async (texts) => texts.map(vectorOf),
    embedWindows: async (texts) => texts.map((text) => ({ windows: [{ text, vector: vectorOf(text) }], cut: false })),
  };
  const arrivals = (count, mailShare, random) =>
    times(count, () => {
      const input = random() < mailShare ? MAIL : `${random().toFixed(6)} ticket`;
      return { input, name: "urgent", question: urgent, label: random() < chanceOfYes(input) };
    });
  const learned = async (rows, options) => (await learnFile({ rows, ...options }, { embedder })).file;
  const modelOf = (text) => modelOfFile(readLearnedFile(text, "f.sayso.json"), embedder);

  async function trueError(text, mailShare) {
    const model = modelOf(text);
    if (model.info.certificates.length === 0) return undefined;
    const tickets = times(200, (step) => [`${((step + 0.5) / 200).toFixed(6)} ticket`, (1 - mailShare) / 200]);
    let [answered, wrong] = [0, 0];
    for (const [input, share] of [[MAIL, mailShare], ...tickets]) {
      const { answers, sources } = await model.decide({ input, questions: { urgent } });
      if (!sources.urgent.certified) continue;
      answered += share;
      wrong += share * (answers.urgent.probability >= 0.5 ? 1 - chanceOfYes(input) : chanceOfYes(input));
    }
    return wrong / answered;
  }

  it("is seldom falsely certified by learn, with an automatic mail and labels picked for being unsure", async () => {
    const { certified, broken } = await simulated(40, async (random, seed) => {
      const mailShare = [0, 0.02, 0.1, 0.3][seed % 4];
      const unsure = arrivals(200, 0, random).filter(({ input }) => Math.abs(chanceOfYes(input) - 0.5) < 0.2);
      const rows = [...arrivals(400, mailShare, random), ...unsure.map((row) => ({ ...row, random: false }))];
      return trueError(await learned(rows, { maxError }), mailShare);
    });
    expect(certified).toBeGreaterThan(4);
    expect(broken).toBeLessThanOrEqual(2);
  });

  it("is seldom falsely certified by certify, on rows that hold its own and the mail that it learned", async () => {
    const training = arrivals(150, 0.1, seededRandom(0));
    const text = await learned(training);
    const file = readLearnedFile(text, "f.sayso.json");
    const { certified, broken } = await simulated(60, async (random, seed) => {
      const mailShare = [0, 0.02, 0.1, 0.3][seed % 4];
      const rows = [...arrivals(400, mailShare, random), ...training.slice(0, 30)];
      const renewed = withBounds(text, (await renew(file, [embedder], rows, { maxError })).bounds);
      expect(modelOf(renewed).info.revision).toBe(file.revision);
      return trueError(renewed, mailShare);
    });
    expect(certified).toBeGreaterThan(15);
    expect(broken).toBeLessThanOrEqual(3);
  });

  it("keeps its threshold when fresh rows are too few, and loses it when they refute it", async () => {
    const random = seededRandom(1);
    const file = readLearnedFile(await learned(arrivals(500, 0, random), { maxError }), "f.sayso.json");
    const renewedOn = (rows) => renew(file, [embedder], rows, { maxError });
    expect(await renewedOn(arrivals(20, 0, random))).toMatchObject({
      bounds: [file.questions[0].certified],
      reports: { urgent: { threshold: "kept" } },
    });
    expect(await renewedOn(arrivals(200, 0, random).map((row) => ({ ...row, label: true })))).toMatchObject({
      bounds: [undefined],
      reports: { urgent: { threshold: "withdrawn" } },
    });
  });

  it("is certified on no decision of the period whose hard ones it learned, in a journal or its exports", async () => {
    const random = seededRandom(1);
    const isHard = ({ input }) => Math.abs(chanceOfYes(input) - 0.5) < 0.4;
    async function record(rows, isRandom) {
      const results = await Promise.all(rows.map(({ input }) => decided(input, { urgent: 0.6 })));
      for (const [at, { id }] of results.entries()) await label(id, rows[at].label, { random: isRandom });
    }
    const pool = arrivals(200, 0, random);
    await record(
      pool.filter((row) => !isHard(row)),
      true,
    );
    await record(pool.filter(isHard), false);
    const rows = [];
    for await (const row of journalRows()) rows.push(row);
    const text = await learned(rows.filter((row) => !row.random));
    const byCertify = async (rows) =>
      (await renew(readLearnedFile(text, "f"), [embedder], rows, { maxError: 0.2 })).reports.urgent.certificate;
    const undated = rows.map(({ time: _, ...row }) => row);
    expect(await byCertify(undated)).toMatchObject({ certified: true });
    const refused = { certified: false, rows: 0, obstacle: "picked-over" };
    expect(await byCertify(journalRows())).toMatchObject(refused);
    expect((await evaluateJournal({}, { model: modelOf(text), maxError })).report.certificate).toMatchObject(refused);
    for (const format of ["csv", "jsonl"]) {
      const path = join(scratchFolder(), `export.${format}`);
      await writeFile(path, recordLines(format, EXPORT_COLUMNS, exportRows(entries({}))));
      expect(await byCertify(labelledRows(path))).toMatchObject(refused);
    }
    await record(arrivals(200, 0, random), true);
    expect(await byCertify(journalRows())).toMatchObject({ certified: true, rows: 200 });
  });

  it("gets no new certificate if it cannot tell its rows", async () => {
    const random = seededRandom(1);
    const { seen: _, ...old } = JSON.parse(await learned(arrivals(500, 0, random), { maxError }));
    const [text, rows] = [JSON.stringify(old), arrivals(500, 0, random)];
    expect(modelOf(text).info.certificates).toHaveLength(1);
    expect((await evaluated(rows, modelOf(text))).certificate).toMatchObject({ obstacle: "old-file" });
    await expect(renew(readLearnedFile(text, "f"), [embedder], rows, { maxError })).rejects.toThrow("too old");
  });
});

async function evaluated(rows, model) {
  const file = join(scratchFolder(), "rows.jsonl");
  writeFileSync(file, rows.map((row) => JSON.stringify(row)).join("\n"));
  return (await evaluateFile(file, {}, { model, maxError })).report;
}

/** A model that says yes with a doubt from 0 to 1, and is wrong with the chance `base + slope * doubt`. */
function world(base, slope) {
  return {
    draw(random) {
      const doubt = random();
      return { doubt, probability: 1 - doubt / 2, label: random() >= base + slope * doubt };
    },
    errorOf: ({ certified, threshold }) => (certified ? base + (slope * (1 - threshold)) / 2 : undefined),
  };
}
const [good, borderline] = [world(0, 0.12), world(0.052, 0)];

it("seldom certifies falsely in eval, on a table that also has rows picked for being right", async () => {
  const model = scriptedModel(({ input }) => ({ answer: Number(input) }), { record: false });
  const { certified, broken } = await simulated(60, async (random, seed) => {
    const { draw, errorOf } = seed % 2 ? good : borderline;
    const rows = times(400, (at) => ({ ...draw(random), random: at < 300 }))
      .filter((row) => row.random || row.label)
      .map((row) => ({ ...row, input: String(row.probability), question: urgent }));
    return errorOf((await evaluated(rows, model)).certificate);
  });
  expect(certified).toBeGreaterThan(8);
  expect(broken).toBeLessThanOrEqual(3);
});

describe("a journal", () => {
  async function fill(rows, revision, random = true) {
    const source = { model: "triage.sayso.json", revision };
    const results = await Promise.all(rows.map(({ probability }) => decided("x", { urgent: probability }, { source })));
    for (const [at, { id }] of results.entries()) await label(id, rows[at].label, { random });
    return results;
  }
  const right = (count) => times(count, () => ({ probability: 0.99, label: true }));
  const onPage = async (model) => (await trust(1, maxError, model)).report.certificate;
  const byEval = async (answeredBy) => (await evaluateJournal({ answeredBy }, { maxError })).report.certificate;

  it("certifies no two revisions together, and each alone", async () => {
    await fill(right(400), "aaa");
    await fill(
      times(20, (at) => ({ probability: 0.99, label: at >= 8 })),
      "bbb",
    );
    for (const certificateOf of [onPage, byEval]) {
      expect(certificateText(await certificateOf())).toMatch(/^Nothing .*several models .*@aaa, .*@bbb/);
      expect(certificateText(await certificateOf("triage.sayso.json@aaa"))).toMatch(/^Certified.*@aaa/);
      expect(await certificateOf("triage.sayso.json@bbb")).toEqual({ certified: false, maxError, rows: 20 });
    }
  });

  it("is seldom falsely certified with two revisions, and labels picked for being unsure", async () => {
    const { certified, broken } = await simulated(20, async (random, seed) => {
      vi.stubEnv("SAYSO_HOME", scratchFolder());
      const { draw, errorOf } = seed % 2 ? world(0, 0.02) : borderline;
      await fill(right(30), "aaa");
      const unsure = times(100, () => draw(random)).filter(({ doubt }) => doubt > 0.8);
      await fill(unsure, "bbb", false);
      await fill(
        times(100, () => draw(random)),
        "bbb",
      );
      expect([(await byEval()).obstacle, (await onPage()).obstacle]).toEqual(["models", "models"]);
      return errorOf(await byEval("triage.sayso.json@bbb"));
    });
    expect(certified).toBeGreaterThan(4);
    expect(broken).toBeLessThanOrEqual(1);
  });

  it("is certified on the page at fixed counts, whose rows a correction does not change", async () => {
    const [first] = await fill(right(99), "aaa");
    expect(await onPage()).toMatchObject({ certified: false, rows: 99, moreLabels: 1 });
    await fill(right(51), "aaa");
    expect(await onPage()).toMatchObject({ certified: true, rows: 100 });
    await label(first.id, false);
    expect(await onPage()).toMatchObject({ certified: false, rows: 150, moreLabels: 50 });
  });
});

describe("a page that is watched until it certifies", () => {
  const watching = (runs, { draw, errorOf }, watched, confidenceOf = () => 1) =>
    simulated(runs, (random) => {
      const scorecard = new Scorecard();
      for (let line = 1; line <= 400; line++) {
        const { label, doubt } = draw(random);
        const confidence = confidenceOf(doubt);
        const answer = { type: "predicate", probability: (1 + confidence) / 2, confidence };
        scorecard.answered({ line, input: "x", name: "urgent", question: urgent, label }, answer, { model: "m" });
        const error = line % 20 === 0 ? errorOf(scorecard.report({ maxError, watched }).certificate) : undefined;
        if (error !== undefined) return error;
      }
    });

  it("seldom does so falsely, unlike a look at every count", async () => {
    expect((await watching(100, borderline, true)).broken).toBeLessThanOrEqual(5);
    expect((await watching(100, borderline, false)).broken).toBeGreaterThan(5);
  });

  it("mostly does so within 400 labels for a model that is wrong in 2%, the less often the surer it is", async () => {
    const { certified } = await watching(40, world(0, 0.04), true, (doubt) => 1 - doubt);
    expect(certified).toBeGreaterThan(28);
  });
});

import { describe, expect, it } from "vitest";
import { rememberingEmbedder, smallTalk, team, tickets } from "../learn/fixtures/tickets.js";
import { learnFile } from "../learn/learn-file.js";
import { readLearnedFile } from "../models/learned/file.js";
import { restoreProfile, storeProfile } from "../models/learned/profile.js";
import { driftOf, TextSample } from "./drift.js";
import { hasMoved, looksDifferent, seededRandom, shuffled } from "./fixtures/months.js";

async function withEmbeddings(labelled) {
  const embedded = await rememberingEmbedder.embedWindows(labelled.map(({ input }) => input));
  return labelled.map(({ input, label }, at) => ({ text: input, label, embedding: embedded[at].windows[0].vector }));
}
const news = smallTalk(60).split(/(?<=\.) /);
const [rows, unrelated] = [await withEmbeddings(tickets), await withEmbeddings(news.map((input) => ({ input })))];
const seeds = (count) => Array.from({ length: count }, (_, seed) => seededRandom(seed + 1));

it("raises an alarm of either kind on at most 5% of a file's random halves", () => {
  const alarms = seeds(100).filter((random) => {
    const mixed = shuffled(rows, random);
    const [one, other] = [mixed.slice(0, 120), mixed.slice(120)];
    return hasMoved(one, other) || looksDifferent(one, other);
  });
  expect(alarms.length).toBeLessThanOrEqual(5);
});

it("takes more rows of a known answer for a share that moved, not for new rows", () => {
  const months = seeds(20).map((random) => {
    const mixed = shuffled(rows, random);
    return [mixed.slice(0, 120), mixed.slice(120).filter(({ label }, at) => label === "bug" || at % 6 === 0)];
  });
  expect(months.filter(([was, now]) => hasMoved(was, now)).length).toBeGreaterThanOrEqual(15);
  expect(months.filter(([was, now]) => looksDifferent(was, now)).length).toBeLessThanOrEqual(1);
});

it("notices in at least 90% of months that a fifth of the rows are of an unrelated topic", () => {
  const noticed = seeds(30).filter((random) => {
    const mixed = shuffled(rows, random);
    return looksDifferent(mixed.slice(0, 120), [...mixed.slice(120), ...shuffled(unrelated, random).slice(0, 30)]);
  });
  expect(noticed.length).toBeGreaterThanOrEqual(27);
});

it("stores no mean of fewer than five rows", () => {
  for (const random of seeds(50)) {
    const some = rows.slice(0, 1 + random() * 60).map((row) => ({ ...row, label: Math.floor(random() ** 2 * 12) }));
    const profile = storeProfile([{ rows: some }], (text) => rows.find((row) => row.text === text).embedding);
    const counts = profile ? restoreProfile(profile, 384).map(({ count }) => count) : [];
    expect(counts.filter((count) => count < 5)).toEqual([]);
    expect(counts.reduce((sum, count) => sum + count, 0)).toBe(some.length < 5 ? 0 : some.length);
  }
});

describe("with a learned file", async () => {
  const learned = await learnFile(
    { rows: tickets.slice(0, 120), questions: { team } },
    { embedder: rememberingEmbedder },
  );
  const file = readLearnedFile(learned.file, "triage.sayso.json");
  const month = tickets.slice(120).map(({ input }) => input);
  const drift = (inputs, of = file) => driftOf(of, inputs, { examples: [3, 280] });

  it("shows texts of the new topic", async () => {
    const { verdict, examples } = await drift([...month, ...news.slice(0, 30)]);
    expect(verdict).toBe("different");
    expect(examples.filter((text) => news.includes(text))).toHaveLength(3);
  });

  it("counts a repeated text once, as learning does", async () => {
    expect(await drift([...month, ...Array(200).fill(month[0])])).toMatchObject({
      verdict: "alike",
      texts: month.length,
    });
  });

  it("reads the JSON in a CSV's cells as JSON, unless it learned from such text", async () => {
    const cells = month.slice(0, 20).flatMap((text) => [text, JSON.stringify([text])]);
    expect(await drift(cells)).toMatchObject({ texts: 20 });
    expect(await drift(cells, { ...file, profile: { ...file.profile, jsonAsText: true } })).toMatchObject({
      texts: 40,
    });
  });

  it("says when it cannot tell", async () => {
    expect((await drift(month.slice(0, 19))).verdict).toBe("too-few-rows");
    expect((await drift(month, { ...file, profile: undefined })).verdict).toBe("no-profile");
    await expect(drift(month, { ...file, profile: { ...file.profile, rows: [9] } })).rejects.toThrow(/is damaged/);
  });
});

it("samples 1,000 texts from all over a file, and fewer of long ones", () => {
  const [short, long] = [new TextSample(), new TextSample()];
  for (let row = 0; row < 100_000; row++) short.offer(() => String(row));
  for (let row = 0; row < 2000; row++) long.offer(() => "x".repeat(4998));
  expect([short.inputs().length, long.inputs().length]).toEqual([1000, 200]);
  expect(Math.abs(short.inputs().filter((row) => row < 50_000).length - 500)).toBeLessThan(50);
});

// `training/reader/export.py` wrote the fixture, with the trainer's own model in fp32.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { modelsFolder } from "../../../settings/folders.js";
import { readerIn } from "../process/engines.js";
import { READER } from "../pull/pins.js";
import { ADAPTERS, adapterFile } from "../recipes.js";
import { promptOf, rowsOf } from "./rows.js";
import { textOf } from "./text.js";

const cases = readFileSync(new URL("fixtures/reference.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

async function errorsIn(precision) {
  const reader = await readerIn(modelsFolder(), READER, precision);
  const errors = cases.map(async ({ stem, branches, question, odds }) => {
    const found = await reader.read({ stem, branches }, question.type);
    expect(found).toHaveLength(odds.length);
    return found.map((value, index) => Math.abs(value - odds[index]));
  });
  return (await Promise.all(errors)).flat();
}

it.each(ADAPTERS)("ships the adapter %s unchanged, in at most 8 MB", (sha256) => {
  const bytes = readFileSync(adapterFile(sha256));
  expect(createHash("sha256").update(bytes).digest("hex")).toBe(sha256);
  expect(bytes.length).toBeLessThanOrEqual(8e6);
});

it("makes the trainer's rows", async () => {
  const reader = await readerIn(modelsFolder(), READER, "int8");
  for (const { input, question, stem, branches } of cases) {
    const text = textOf(input, reader.encode).members.flat();
    expect(rowsOf(text, promptOf(question, reader), reader.start)).toEqual([{ stem, branches }]);
  }
});

it("gives the trainer's log-odds in fp32, within 0.02", async () => {
  expect(Math.max(...(await errorsIn("fp32")))).toBeLessThan(0.02);
});

it("stays near them in int8", async () => {
  const errors = await errorsIn("int8");
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.2);
  expect(Math.max(...errors)).toBeLessThan(1);
});

it("reads an option beside others as it does alone", async () => {
  const reader = await readerIn(modelsFolder(), READER, "fp32");
  const { stem, branches } = cases.find((each) => each.branches.length === 5);
  const alone = await Promise.all(branches.map((branch) => reader.read({ stem, branches: [branch] }, "score")));
  expect(await reader.read({ stem, branches }, "score")).toEqual(alone.map(([odds]) => expect.closeTo(odds, 3)));
});

// The fixtures were computed in fp32 with Python's transformers, at the pinned revisions.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { modelsFolder } from "../../../settings/folders.js";
import { embedderIn, readerIn } from "../process/engines.js";
import { EMBEDDERS, READER } from "../pull/pins.js";
import { folderOf } from "../pull/store.js";
import { openTokenizer } from "./tokenizer.js";

const fixture = (name) =>
  readFileSync(new URL(`fixtures/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("the reader", async () => {
  const cases = fixture("reader");
  const reader = await readerIn(modelsFolder(), READER, "fp32");
  const int8 = await readerIn(modelsFolder(), READER, "int8");

  const pairOf = ({ text, statement }) => [text, statement].map((part) => reader.encode(part, 512).ids);

  it("gives Python's token ids", () => {
    const marked = ([text, statement]) => [reader.start, ...text, reader.separator, ...statement, reader.separator];
    expect(cases.map(pairOf).map(marked)).toEqual(cases.map(({ ids }) => ids));
  });

  it("gives Python's log-odds, within 0.01", async () => {
    const found = await Promise.all(cases.map((each) => reader.entails(...pairOf(each))));
    for (const [index, { log_odds }] of cases.entries()) expect(Math.abs(found[index] - log_odds)).toBeLessThan(0.01);
  });

  it("stays near those in int8", async () => {
    const errors = await Promise.all(
      cases.map(async (each) => Math.abs((await int8.entails(...pairOf(each))) - each.log_odds)),
    );
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.25);
    expect(Math.max(...errors)).toBeLessThan(1);
  });

  it.each([
    ["fp32", reader],
    ["int8", int8],
  ])("gives a row the same log-odds alone and among others, in %s", async (_, { entails }) => {
    const short = cases.filter(({ ids }) => ids.length < 100).map(pairOf);
    const together = await Promise.all(short.map((pair) => entails(...pair)));
    for (const [index, pair] of short.entries()) expect(await entails(...pair)).toBeCloseTo(together[index], 4);
  });

  it("reads typed special tokens as text", () => {
    const { ids } = reader.encode("a [SEP] b [CLS][PAD] [MASK] \ud800 __proto__", 512);
    expect(ids.filter((id) => id <= 2 || id >= 128_000)).toEqual([]);
    expect(ids.length).toBeGreaterThan(10);
  });
});

describe.each([
  ["english", "embedder"],
  ["multilingual", "multilingual"],
])("the %s embedder", async (name, file) => {
  const cases = fixture(file);
  const { embed } = await embedderIn(modelsFolder(), name);

  it("gives Python's token ids", () => {
    const { start, separator, encode } = openTokenizer(
      join(folderOf(modelsFolder(), EMBEDDERS[name]), "tokenizer.json"),
    );
    expect(cases.map(({ text }) => [start, ...encode(text, 254).ids, separator])).toEqual(cases.map(({ ids }) => ids));
  });

  it("gives Python's vectors", async () => {
    const vectors = await Promise.all(cases.map(({ text }) => embed(text)));
    for (const [index, { first }] of cases.entries()) {
      expect([...vectors[index].slice(0, 8)]).toEqual(first.map((value) => expect.closeTo(value, 3)));
    }
  });
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../test/run.js";
import { jsonLines } from "../fixtures/stops.js";
import { rowsBackward, TRANSCRIPT_LIMITS } from "./transcript.js";

const path = join(scratchFolder(), "transcript.jsonl");

function read(text, turnId) {
  writeFileSync(path, text);
  return [...rowsBackward(path, turnId)];
}

it("gives every row, last first, wherever its reads cut a line or a letter", () => {
  const row = fc
    .tuple(fc.constantFrom("a", "é", "語", "🙂", "\n"), fc.nat(40_000))
    .map(([letter, count]) => ({ text: letter.repeat(count) }));
  const forms = fc.constantFrom(
    (text) => text,
    (text) => text.trimEnd(),
    (text) => `\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`,
  );
  fc.assert(
    fc.property(fc.array(row, { maxLength: 6 }), forms, (rows, form) => {
      expect(read(form(jsonLines(rows)))).toEqual(rows.toReversed());
    }),
    { numRuns: 60 },
  );
});

it("passes over a line that is too long, and one that is half written", () => {
  const long = { text: "x".repeat(TRANSCRIPT_LIMITS.line) };
  expect(read(`${jsonLines([{ n: 1 }, long, { n: 2 }])}{"n":`)).toEqual([{ n: 2 }, { n: 1 }]);
});

const longTurn = jsonLines([{ turn: "first" }, ...Array(1000).fill({ text: "x".repeat(10_000) }), { n: "last" }]);

it("reads no further back than its limit", () => {
  const rows = read(longTurn, "a later turn");
  expect(rows[0]).toEqual({ n: "last" });
  expect(rows.length).toBeLessThan(TRANSCRIPT_LIMITS.parsed / 10_000 + 2);
});

it("goes straight to the start of a first turn that has outgrown the limit", () => {
  const rows = read(longTurn, "first");
  expect([rows[0], rows.at(-1)]).toEqual([{ n: "last" }, { turn: "first" }]);
  expect(rows.length).toBeLessThan(110);
});

it("gives no rows for a path that is no file", () => {
  for (const other of [undefined, "", `${path}.gone`, scratchFolder(), "a\0b"])
    expect([...rowsBackward(other)]).toEqual([]);
});

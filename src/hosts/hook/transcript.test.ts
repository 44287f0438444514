import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../test/run.js";
import { jsonLines } from "../fixtures/stops.js";
import { rowsBackward, TRANSCRIPT_LIMITS } from "./transcript.js";

const path = join(scratchFolder(), "transcript.jsonl");

function read(text, toolOutput) {
  writeFileSync(path, text);
  return [...rowsBackward(path, toolOutput)];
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

it("passes over a line that is half written", () => {
  expect(read(`${jsonLines([{ n: 1 }, { n: 2 }])}{"n":`)).toEqual([{ n: 2 }, { n: 1 }]);
});

it("ends at a row that is too long, unless it is a tool's output", () => {
  const text = jsonLines([{ n: 1 }, { output: "x".repeat(TRANSCRIPT_LIMITS.row) }, { n: 2 }]);
  expect(read(text)).toEqual([{ n: 2 }]);
  expect([...rowsBackward(path, /"output"/)]).toEqual([{ n: 2 }, { n: 1 }]);
});

it("parses no more than its limit", () => {
  const count = TRANSCRIPT_LIMITS.parsed / 2 ** 20;
  expect(read(jsonLines([{ text: "x".repeat(2 ** 20) }]).repeat(count + 1))).toHaveLength(count - 1);
});

it("gives no rows for a path that is no file", () => {
  for (const other of [undefined, "", `${path}.gone`, scratchFolder(), "a\0b"])
    expect([...rowsBackward(other)]).toEqual([]);
});

import fc from "fast-check";
import Papa from "papaparse";
import { expect, it } from "vitest";
import { collect, saved } from "./fixtures/files.js";
import { openTable } from "./open-table.js";
import { csvLine, recordLines } from "./write-rows.js";

const written = (...cells) => Papa.parse(csvLine(cells).slice(0, -1), { delimiter: ",", newline: "\n" }).data[0];

it.each(["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "=a\nb", "-1\n=2", "＝1"])("keeps %j as text", (cell) => {
  expect(written(cell)).toEqual([`'${cell}`]);
});

it.each(["-3", "-3.5", "-1,200.50", "+7", "-1e-5", "-12%", "-$5", "-5 €", "-", "a=b"])("leaves %j alone", (cell) => {
  expect(written(cell)).toEqual([cell]);
});

it.each(["csv", "tsv"])("writes %s that is read back as it was, with no cell that would run", async (format) => {
  const cell = fc.string({ unit: fc.constantFrom(..."'=-+@1a é,;|\"\t\r\n"), maxLength: 6 });
  const property = fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 }), async (pairs) => {
    const rows = [["=note", "text", "n"], ...pairs.map(([note, text]) => [note, text, "x"])];
    const table = await openTable(saved(`a.${format}`, rows.map((row) => csvLine(row, format)).join("")), {
      expected: ["text"],
    });
    expect([table.columns, ...(await collect(table.rows)).map((row) => row.cells)]).toEqual(rows);
    for (const text of written(...pairs.flat())) expect(text).not.toMatch(/^\s*[=@]/);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

it("writes records under a header, or as JSON lines", async () => {
  const records = [{ a: -1, b: { c: null } }, { a: null }];
  expect(await collect(recordLines("csv", ["a", "b"], records))).toEqual(["a,b\n", '-1,"{""c"":null}"\n', ",\n"]);
  expect(await collect(recordLines("jsonl", [], records))).toEqual(['{"a":-1,"b":{"c":null}}\n', '{"a":null}\n']);
});

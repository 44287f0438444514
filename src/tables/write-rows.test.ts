import fc from "fast-check";
import Papa from "papaparse";
import { expect, it } from "vitest";
import { collect } from "./fixtures/files.js";
import { csvLine, recordLines } from "./write-rows.js";

const written = (...cells) => Papa.parse(csvLine(cells).slice(0, -1), { delimiter: ",", newline: "\n" }).data[0];

it.each(["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "=a\nb", "-1\n=2", "＝1"])("keeps %j as text", (cell) => {
  expect(written(cell)).toEqual([`'${cell}`]);
});

it.each(["-3", "-3.5", "-1,200.50", "+7", "-1e-5", "-12%", "-$5", "-5 €", "-", "a=b"])("leaves %j alone", (cell) => {
  expect(written(cell)).toEqual([cell]);
});

it("changes no cell but by a leading quote mark", () => {
  const property = fc.property(fc.string(), fc.string({ unit: "binary" }), (a, b) => {
    const [, ...cells] = written("id", a, b);
    expect([a, `'${a}`]).toContain(cells[0]);
    expect([b, `'${b}`]).toContain(cells[1]);
  });
  fc.assert(property);
});

it("writes records under a header, or as JSON lines", async () => {
  const records = [{ a: -1, b: { c: null } }, { a: null }];
  expect(await collect(recordLines("csv", ["a", "b"], records))).toEqual(["a,b\n", '-1,"{""c"":null}"\n', ",\n"]);
  expect(await collect(recordLines("jsonl", [], records))).toEqual(['{"a":-1,"b":{"c":null}}\n', '{"a":null}\n']);
});

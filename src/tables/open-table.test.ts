import { fileURLToPath } from "node:url";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { collect, saved } from "./fixtures/files.js";
import { inputColumns } from "./input-columns.js";
import { openTable } from "./open-table.js";
import { textChunks } from "./text-chunks.js";

const workbook = fileURLToPath(new URL("fixtures/tickets.xlsx", import.meta.url));
const open = (name, content, options) => openTable(saved(name, content), { expected: ["body"], ...options });
const rowsOf = async (...file) => collect((await open(...file)).rows);
const cellsOf = async (...file) => (await rowsOf(...file)).map((row) => row.cells);

describe("CSV and TSV", () => {
  it.each([
    ["commas", 'id,body\n1,"a, b"\n2,é\n'],
    ["a byte-order mark and CRLF", '\ufeffid,body\r\n1,"a, b"\r\n2,é\r\n'],
    ["mixed line ends, and none at the end", 'id,body\r\n1,"a, b"\n2,é'],
    ["CR alone", 'id,body\r1,"a, b"\r2,é\r'],
    ["semicolons", "id;body\n1;a, b\n2;é\n"],
    ["Excel's sep= line", "sep=;\nid;body\n1;a, b\n2;é\n"],
    ["tabs", "id\tbody\n1\ta, b\n2\té\n"],
    ["a space after each comma", 'id, body\n1, "a, b"\n2, é\n'],
    ["a space after each comma but before a quote", 'id, body\n1,"a, b"\n2, é\n'],
    ["empty rows", '\n,\nid,body\n\n1,"a, b"\n , \n2,é\n\n'],
    ["a separator at the end of each row", 'id,body\n1,"a, b",\n2,é,\n'],
    ["a title", 'Tickets; March,\nid, BODY \n1,"a, b"\n2,é\n'],
    ["notes as wide as the table", 'Exported,today\n\nid,body\n1,"a, b"\n2,é\n'],
  ])("reads a file with %s", async (_, content) => {
    expect(await cellsOf("a.csv", content)).toEqual([
      ["1", "a, b"],
      ["2", "é"],
    ]);
  });

  it("reads the example in the docs", async () => {
    const table = await open("a.csv", docExample("docs/reference/tables.md", "Support tickets"));
    expect([table.notes, inputColumns(table, "ticket_body")]).toEqual([
      [expect.stringContaining("1 line above")],
      ["Ticket Body"],
    ]);
    expect((await collect(table.rows)).map((row) => row.line)).toEqual([4, 7]);
  });

  it("gives back any cells that were written properly, and each row's line, however the file is cut up", async () => {
    const cell = fc.string({
      unit: fc.constantFrom("a", "é", "😀", " ", ",", ";", '"', "\n", "\r\n", "x".repeat(9000)),
    });
    const dialect = fc.record({ delimiter: fc.constantFrom(",", ";", "\t"), newline: fc.constantFrom("\n", "\r\n") });
    const property = fc.asyncProperty(
      fc.array(fc.tuple(cell, cell), { maxLength: 20 }),
      dialect,
      async (pairs, how) => {
        const rows = pairs.map(([a, b], n) => [a, `${n}`, b]);
        const read = await rowsOf("a.csv", Papa.unparse([["note", "id", "body"], ...rows], how));
        expect(read.map((row) => row.cells)).toEqual(rows);
        expect(read.map((row) => row.line)).toEqual(
          rows.map((_, n) => 1 + n + rows.slice(0, n).join().split("\n").length),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it.each([
    ["id,kind", "1,body\n2,head"],
    [",kind,message", "0,body,Hello"],
    [",kind,message", "first,body,Hello"],
    [",kind", "0,body"],
    [",,kind", "0,1,body"],
    ["id,,kind", "a,b,body"],
    ["id,kind,", "a,body,x\nb,body,y"],
    ["id,kind", "\n1,body"],
  ])("takes %j for the header, though a cell of the row below spells the column's name", async (header, rows) => {
    expect((await open("a.csv", `${header}\n${rows}\n`)).columns).toEqual(header.split(","));
  });

  it("passes over a title above a header that holds a year", async () => {
    expect((await open("a.csv", "Report\n\nbody,2024\na,1\n")).columns).toEqual(["body", "2024"]);
  });

  it("keeps the commas of a file with one column", async () => {
    expect(await cellsOf("a.csv", 'body\na, b\nc; d|e\tf\n"g, h"\n')).toEqual([["a, b"], ["c; d|e\tf"], ["g, h"]]);
  });

  it("does not guess whether the first line of one column is a header", async () => {
    const list = await openTable(saved("a.csv", "ticket 1\nticket 2\n"));
    expect(() => inputColumns(list, undefined)).toThrow(/"ticket 1", which may be its header or .*\n.*--column/);
    expect(inputColumns(list, "ticket 1")).toEqual(["ticket 1"]);
    expect(inputColumns(await openTable(saved("a.csv", "Text\nticket 1\n")), undefined)).toEqual(["Text"]);
    expect(inputColumns(await open("a.jsonl", '{"body":"a"}'), undefined)).toEqual(["body"]);
  });

  it("fills a short row, and marks a long one without losing its cells", async () => {
    expect(await rowsOf("a.csv", "id,body\n1\n2,a,b\n")).toMatchObject([
      { cells: ["1", ""], problem: undefined },
      { cells: ["2", "a,b"], problem: expect.stringContaining("has 3 cells") },
    ]);
  });

  it("takes stray quotes as text, and never merges the rows between them", async () => {
    const texts = ['"Broken" again', '"Hello', "plain", 'a 5" disk', 'bye"', '"open'];
    const tsv = `id\tbody\n${texts.map((text, n) => `${n}\t${text}\n`).join("")}`;
    expect((await cellsOf("a.tsv", tsv)).map(([, body]) => body)).toEqual(texts);
    expect(await cellsOf("a.tsv", 'id\tbody\n1\t"Hello\n2\tbye"\n')).toHaveLength(2);
    expect(await cellsOf("a.csv", `id,body\n${'1,"Broken" again\n'.repeat(20_000)}`)).toHaveLength(20_000);
  });

  it("names the line of a quote that is never closed", async () => {
    await expect(rowsOf("a.csv", 'id,body\n1,a\n2,"b\n3,c\n4,"d"\n')).rejects.toThrow("line 3 has a quote");
  });

  it("asks which is meant when two columns have the text's name", async () => {
    const table = await open("a.csv", "Body,BODY\na,b\n");
    expect(inputColumns(table, "BODY")).toEqual(["BODY"]);
    expect(() => inputColumns(table, "body")).toThrow('2 columns named "body"');
  });
});

describe("encodings", () => {
  it.each([
    ["windows-1252", Buffer.from("body\n\x93caf\xe9\x94 \x80\n", "latin1"), "“café” €"],
    ["utf-16le", Buffer.from("\ufeffbody\ncafé\n", "utf16le"), "café"],
    ["utf-16le", Buffer.from("body\nno mark\n", "utf16le"), "no mark"],
  ])("names --encoding for %s, and reads it when told", async (encoding, bytes, text) => {
    await expect(rowsOf("a.csv", bytes)).rejects.toThrow("--encoding");
    expect(await cellsOf("a.csv", bytes, { encoding })).toEqual([[text]]);
  });

  it.each([undefined, "windows-1252"])("refuses a text in UTF-16 without a mark, read as %s", async (encoding) => {
    const path = saved("a.txt", Buffer.from("It is down", "utf16le"));
    await expect(collect(textChunks(path, encoding))).rejects.toThrow(/NUL.*\n.*--encoding utf-16le/);
  });

  it("keeps a NUL in a file that is said to be UTF-8", async () => {
    expect(await cellsOf("a.csv", "body\na\0b\n", { encoding: "utf-8" })).toEqual([["a\0b"]]);
  });
});

describe("JSON", () => {
  it.each([
    ["a.jsonl", '\ufeff{"body":"a"}\r\n\r\n{"body":"b"}'],
    ["a.json", '[\n  {\n    "body": "a"\n  },\n  {"body": "b"}\n]'],
    ["a.json", '{"count": 2, "tags": ["x"], "tickets": [{"body": "a"}, {"body": "b"}]}'],
    ["a.json", '{"body":"a"}\n{"body":"b"}\n'],
    ["a.jsonl", '[{"body":"a"},\n{"body":"b"}]'],
    ["a.json", '["a", "b"]'],
    ["no-extension", '{"body":"a"}\n{"body":"b"}\n'],
  ])("reads %s holding %j", async (name, content) => {
    expect(await cellsOf(name, content)).toEqual([["a"], ["b"]]);
  });

  it("takes one object with the column for one row, whatever lists it has", async () => {
    expect(await cellsOf("a.json", '{"body": "a", "replies": [{"by": "b"}]}')).toEqual([["a", [{ by: "b" }]]]);
  });

  it("treats __proto__ as a name like any other", async () => {
    expect(await rowsOf("a.jsonl", '{"__proto__":"a"}')).toMatchObject([{ columns: ["__proto__"], cells: ["a"] }]);
  });

  it("marks a broken line and goes on, even when it is the first", async () => {
    const rows = await rowsOf("a.jsonl", '{"body": oops}\n{"body":"b"}\n');
    expect(rows.map((row) => row.problem)).toEqual([expect.stringContaining("is not JSON"), undefined]);
  });

  it("marks a line that is nested thousands deep, and goes on", async () => {
    const rows = await rowsOf("a.jsonl", `{"body":"a"}\n{"body":${"[".repeat(9000)}${"]".repeat(9000)}}\n"b"`);
    expect(rows.map((row) => row.problem)).toEqual([undefined, expect.stringContaining("nested over"), undefined]);
  });

  it.each([
    ['[\n{"body":"a"}\n{"body":"b"}]', "line 3 is not JSON: comma expected"],
    ['{"open":[{}],"closed":[{}]}', 'several lists: "open", "closed"'],
    ["[]", "is empty"],
    ["[".repeat(100_000), "nested"],
  ])("refuses a document that it cannot read rightly (%#)", async (content, message) => {
    await expect(rowsOf("a.json", content)).rejects.toThrow(message);
  });
});

describe("xlsx", () => {
  it("finds the sheet and the header, and gives dates, numbers and truth values as text", async () => {
    expect(await collect((await openTable(workbook, { expected: ["body"] })).rows)).toMatchObject([
      { line: 4, cells: ["1234567890123", "Café is down\nagain", "2024-03-01", "09:30:00", "0.3", "TRUE"] },
      { line: 6, cells: ["007", " spaced ", "2024-03-02 17:05:09", "", "-3.5", "FALSE"] },
    ]);
  });

  it("asks for --sheet when several would do", async () => {
    await expect(openTable(workbook, { expected: ["text"] })).rejects.toThrow(/"April", "May"\n.*--sheet/);
    expect(await collect((await openTable(workbook, { sheet: "may" })).rows)).toMatchObject([{ cells: ["May"] }]);
    await expect(openTable(workbook, { sheet: "Mai" })).rejects.toThrow('Did you mean "May"?');
  });

  it("says what to do with an old or a broken workbook", async () => {
    await expect(open("a.xls", Buffer.from("d0cf11e0a1b11ae1", "hex"))).rejects.toThrow("Save it as plain .xlsx");
    await expect(open("a.xlsx", "PK\x03\x04 cut short")).rejects.toThrow("not an xlsx workbook");
  });
});

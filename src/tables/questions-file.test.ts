import { expect, it } from "vitest";
import { saved } from "./fixtures/files.js";
import { readQuestions } from "./questions-file.js";

const urgent = '{"type": "predicate", "instructions": "Is it urgent?"}';
const read = (content) => readQuestions(saved("q.json", content));

it("names a bare question answer", async () => {
  expect(await read(urgent)).toEqual({ answer: JSON.parse(urgent) });
});

it("allows a byte-order mark, comments, trailing commas and any name", async () => {
  const questions = await read(`\ufeff{ // triage\n"type": ${urgent}, "__proto__": ${urgent},\n}`);
  expect(Object.keys(questions)).toEqual(["type", "__proto__"]);
});

it.each([
  [`{"a": ${urgent},\n"a": ${urgent}}`, 'line 2 repeats "a"'],
  [`{\n"a" ${urgent}}`, "line 2 is not JSON: colon expected"],
  [Buffer.from('{"é": 1}', "latin1"), "Save it as UTF-8"],
  ['{"a":'.repeat(100_000), "line 1 is nested over 1000 levels deep"],
  [" ".repeat(9 * 2 ** 20), "over the limit of 8 MiB"],
])("names the fault in a broken file (%#)", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

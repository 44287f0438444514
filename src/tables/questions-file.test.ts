import { expect, it } from "vitest";
import { readSystemOneRequest } from "../wire/systemone-server.js";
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

it("reads the System One spelling as serve does: by name, bare, or in a whole request", async () => {
  const questions = {
    late: { type: "noul", criteria: { true: "It is overdue" } },
    team: { type: "choice", instructions: "Which team?", criteria: { billing: "Money", shipping: "" } },
    mood: { type: "score", instructions: { ask: "How upset?" }, criteria: ["calm", "furious"] },
  };
  const body = { model: "m", state: "Hello", questions };
  const served = readSystemOneRequest(body).request.questions;
  expect(served.team.options).toEqual({ billing: "Money", shipping: null });
  expect(await read(JSON.stringify(questions))).toEqual(served);
  expect(await read(JSON.stringify(body))).toEqual(served);
  expect(await read(JSON.stringify(questions.late))).toEqual({ answer: served.late });
});

it("refuses a question that mixes the two spellings", async () => {
  const mixed = '{"a": {"type": "noul", "instructions": "Late?", "options": {"true": "Overdue"}}}';
  await expect(read(mixed)).rejects.toThrow('questions.a has an unknown member "options"');
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { sayso, scratchFolder } from "../../../test/run.js";
import { startFakeEndpoint } from "../../entries/testing.js";

const fake = await startFakeEndpoint({
  script: ({ questions }) => {
    const byType = { predicate: 0.75, choice: { refund: 0.25, other: 0.75 }, score: [0, 0.5, 0.5] };
    const reply = ([name, { type }]) => [name, name === "declined" ? { type: "refusal" } : byType[type]];
    return Object.fromEntries(Object.entries(questions).map(reply));
  },
});
afterAll(() => fake.close());
const decisions = { endpoint: fake.endpoints.decisions, wire: "decisions", model: "fake" };
writeFileSync(join(process.env.SAYSO_HOME, "config.jsonc"), JSON.stringify({ decisions }));

function saved(content) {
  const path = join(scratchFolder(), "file");
  writeFileSync(path, content);
  return path;
}
const ask = (args, input) => sayso(["ask", ...args], { input });

it("shows a bar for each outcome", async () => {
  expect((await ask(["Is it urgent?", "--text", "Help"])).stdout).toBe(
    `Is it urgent? yes (confidence 0.50, fake)
  yes  ██████████████████░░░░░░   75%
  no   ██████░░░░░░░░░░░░░░░░░░   25%\n`,
  );
});

it("makes a choice of --option, and reads the text from stdin", async () => {
  const { stdout } = await ask(
    ["Which?", "--option", "refund=Wants a=b back", "--option", "other", "--json"],
    "\ufeffHi",
  );
  expect(JSON.parse(stdout).answers.answer).toEqual({
    type: "choice",
    choice: "other",
    probabilities: { refund: 0.25, other: 0.75 },
    confidence: 0.5,
  });
  expect(fake.requests.at(-1).body).toMatchObject({
    input: "Hi",
    questions: [{ choices: [{ value: "refund", description: "Wants a=b back" }, { value: "other" }] }],
  });
});

it("prints no control character in JSON, and changes no value", async () => {
  const name = "a\x9b2J\x7f";
  const { stdout } = await ask(["Which?", "--option", name, "--text", "Hi", "--json"]);
  expect(stdout.trim()).not.toMatch(/\p{Cc}/u);
  expect(JSON.parse(stdout).answers.answer.choice).toBe(name);
});

it("makes a score of --level, and reads a file in the encoding that is named", async () => {
  const args = [
    "How?",
    "--level",
    "low",
    "--level",
    "mid",
    "--level",
    "high",
    "--file",
    saved(Buffer.from("café", "latin1")),
  ];
  expect(await ask(args)).toMatchObject({ code: 1, stderr: expect.stringContaining("--encoding") });
  expect((await ask([...args, "--encoding", "latin1"])).stdout).toMatch(/^How\? 1.50 of 2 .*\n {2}0 low /);
  expect(fake.requests.at(-1).body.input).toBe("café");
});

it("shows the other answers when one of --questions is refused, and fails", async () => {
  const question = { type: "predicate", instructions: "Is it \u001b[2J so?" };
  const result = await ask([
    "--questions",
    saved(JSON.stringify({ kept: question, declined: question })),
    "--text",
    "Hi",
  ]);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('refused to answer "declined"') });
  expect(result.stdout).toMatch(/^Is it \ufffd\[2J so\? yes/);
});

it.each([
  [["Is it?"], /input is empty/],
  [[" ", "--text", "Hi"], /question.instructions is empty/],
  [["Is it?", "--json-input", "--text", "{a: 1}"], /the input is not JSON/],
  [["Is it?", "--json-input", "--text", "3"], /input is a number/],
  [["--text", "Hi"], /give one question/],
  [["Which?", "--option", "a", "--option", "a=again", "--text", "Hi"], /--option "a" is given twice/],
  [["Which?", "--option", "a", "--level", "b", "--text", "Hi"], /cannot be used with/],
  [["How?", "--level", "only", "--text", "Hi"], /needs at least 2 levels/],
  [["Is it?", "--txet", "Hi"], /Did you mean --text/],
])("exits with 2 for the wrong call %j", async (args, message) => {
  expect(await ask(args)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
});

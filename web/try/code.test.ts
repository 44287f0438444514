import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startFakeEndpoint } from "../../src/entries/testing.js";
import { freshJournal, logged } from "../../src/journal/fixtures/journal.js";
import { cli, run, script } from "../../test/run.js";
import { CODE } from "./code.js";
import { EXAMPLE, requestOf } from "./draft.js";

freshJournal();

const AWKWARD = '--it\'s "$(echo no)" `x` \\n $HOME\nJSON\nend';

it("reads options as name: description, a text as JSON where it is, and refuses a name that comes twice", () => {
  const [, team] = EXAMPLE.questions;
  const drafted = (text, options) => requestOf({ text, questions: [{ ...team, options }] });
  const { input, questions } = drafted('{"a": 1}', "bug:ui: Looks wrong: badly\n\n other: \nnone");
  expect([input, questions.team.options]).toEqual([
    { a: 1 },
    { "bug:ui": "Looks wrong: badly", other: null, none: null },
  ]);
  expect(drafted("[urgent] help", "a").input).toBe("[urgent] help");
  expect(() => drafted("x", "a\na: again")).toThrow('two options are named "a"');
});

it.skipIf(process.platform === "win32")("writes code that makes the very same request, whatever the text", async () => {
  const fake = await startFakeEndpoint({ script: { team: "other", mood: 0, "*": 0.5 } });
  onTestFinished(() => fake.close());
  const decisions = { endpoint: fake.endpoints.systemone, wire: "systemone", model: "fake" };
  writeFileSync(join(process.env.SAYSO_HOME, "config.jsonc"), JSON.stringify({ decisions, journal: true }));
  const odd = { ...EXAMPLE.questions[0], name: "__proto__", instructions: AWKWARD };
  const request = requestOf({ text: AWKWARD, questions: [...EXAMPLE.questions, odd] });
  const shell = (code) =>
    run("sh", ["-c", `sayso() { "$NODE" "$CLI" "$@"; }\n${code}`], { env: { NODE: process.execPath, CLI: cli } });

  expect(await script(CODE.TypeScript(request))).toMatchObject({ code: 0, stderr: "" });
  expect(await shell(CODE.Shell(request))).toMatchObject({ code: 0, stderr: "" });
  const made = (await logged()).map(({ input, questions }) => JSON.stringify({ input, questions }));
  expect(made).toEqual(Array(2).fill(JSON.stringify(request)));
  const { stdout } = await shell(`curl() { cat; }\n${CODE.curl(request, fake.url)}`);
  expect({ ...JSON.parse(stdout), model: "fake" }).toEqual(fake.requests[0].body);
});

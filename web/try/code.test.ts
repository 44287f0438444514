import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scriptedModel } from "../../src/entries/testing.js";
import { freshJournal } from "../../src/journal/fixtures/journal.js";
import { send, testEndpoint, testServer } from "../../src/server/fixtures/servers.js";
import { readQuestions } from "../../src/tables/questions-file.js";
import { cli, run, scratchFolder } from "../../test/run.js";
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

/** Its answers depend on every character of the request, on whether the input is a text, and on its own name. */
const hashingModel = (asked) => ({
  id: "hashing",
  async decide(request) {
    const share = hash("sha256", JSON.stringify([asked.model, request]), "buffer").readUInt16BE() / 2 ** 16;
    return scriptedModel({ team: "other", mood: 0, "*": share }).decide(request);
  },
});

/** A vendor on loopback, and a server whose page asks it. */
async function served(flags = {}) {
  const asked = {};
  const fake = await testEndpoint({ model: hashingModel(asked), onRequest: ({ body }) => Object.assign(asked, body) });
  const decisions = { provider: "typesafe", endpoint: fake.endpoints.systemone, model: "usual" };
  writeFileSync(join(process.env.SAYSO_HOME, "config.jsonc"), JSON.stringify({ decisions }));
  const { url, token } = await testServer({ model: undefined, ...flags });
  const api = async (path, body) => (await send(`${url}/api/${path}`, body, { authorization: `Bearer ${token}` })).body;
  return { api, token, origin: { page: `${url}/`, setup: await api("setup") } };
}

/** The probability of each predicate, as the page and as each copy has it. */
async function answersTo(request, { api, token, origin }) {
  const env = { NODE: process.execPath, CLI: cli, SAYSO_TOKEN: token, no_proxy: "127.0.0.1" };
  // A long program fits no argument either.
  const fromFile = (program, name, code) => {
    const path = join(scratchFolder(), name);
    writeFileSync(path, code);
    return run(program, [path], { env });
  };
  const shell = (code) => fromFile("sh", "copy.sh", `sayso() { "$NODE" "$CLI" "$@" --json; }\n${code}`);
  const program = `${CODE.TypeScript(request, origin)}\nconsole.log(JSON.stringify({ answers }));`;
  const runs = [
    await run(process.execPath, ["--input-type=module"], { input: program }),
    await shell(CODE.Shell(request, origin)),
    await shell(CODE.curl(request, origin)),
  ];
  const replies = [await api("decide", request), ...runs.map(({ stdout, stderr }) => JSON.parse(stdout || stderr))];
  return replies.map(({ answers }) => Object.values(answers).flatMap((one) => one.probability ?? one.noul ?? []));
}

describe.skipIf(process.platform === "win32")("each copy", () => {
  const odd = { ...EXAMPLE.questions[0], name: "__proto__", instructions: AWKWARD };
  const requestFor = (text) => requestOf({ text, questions: [...EXAMPLE.questions, odd] });

  it.each([
    ["a text like flags and shell code", AWKWARD],
    ["JSON", ' {"it\'s": [1.0, "$HOME"], "__proto__": {"b": 1, "a": null}}'],
    ["a text that only looks like JSON", '{"a": 1} and "more"'],
    ["a text with characters that no argument holds", '"a"\0b\tc\n'],
    ["a text that is too long for an argument", "é long. ".repeat(20_000)],
  ])("gives the page's answer for %s", async (_, text) => {
    const [page, ...copies] = await answersTo(requestFor(text), await served());
    expect([page.length, copies]).toEqual([2, [page, page, page]]);
  });

  it("asks the models that the server was started with", async () => {
    const request = requestFor("Hello");
    const usual = (await (await served()).api("decide", request)).answers.urgent.probability;
    const flags = { model: "typesafe/small", fallback: "typesafe/big", minConfidence: 0.5, truncate: true };
    const [page, ...copies] = await answersTo(request, await served(flags));
    expect(copies).toEqual([page, page, page]);
    expect(page[0]).not.toBe(usual);
  });

  it("of the questions is read back as it was", async () => {
    const [request, path] = [requestFor("Hello"), join(scratchFolder(), "questions.json")];
    writeFileSync(path, CODE.Questions(request));
    expect(JSON.stringify(await readQuestions(path))).toBe(JSON.stringify(request.questions));
  });
});

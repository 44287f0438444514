import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect, it } from "vitest";
import { docExample } from "./doc-examples.js";
import { root, sayso, script } from "./run.js";

const argumentsOf = (line) =>
  line
    .slice(line.indexOf(" ask "))
    .match(/"[^"]*"|\S+/g)
    .map((word) => word.replaceAll('"', ""));

it("answers the README's first command with yes, in bars", async () => {
  const { stdout } = await sayso(argumentsOf(docExample("README.md", "cli.js ask")));
  // The last digit may differ between processors.
  const shape = (text) => text.replace(/[█░]+ +\d+%/g, "BAR").replace(/\d/g, "0");
  expect(shape(stdout)).toBe(shape(docExample("README.md", "(confidence")));
});

it("gives a score for the manual's command", async () => {
  const { stdout } = await sayso(argumentsOf(docExample("docs/reference/decide.md", "sayso ask")));
  expect(JSON.parse(stdout).answers.answer).toMatchObject({ type: "score", probabilities: { length: 3 } });
});

it.each([
  ["README.md", "answers.team.choice"],
  ["docs/reference/decide.md", "answers.team.choice"],
  ["docs/reference/decide.md", "shouting"],
  ["docs/reference/examples.md", "await decide("],
  ["docs/reference/tags.md", "await decide("],
])("prints what the example in %s with %s says", async (page, phrase) => {
  const source = docExample(page, phrase);
  const { code } = transformSync(source, { loader: "ts" });
  expect(await script(code)).toEqual({ code: 0, stdout: `${source.match(/; \/\/ (.+)\n$/)[1]}\n`, stderr: "" });
});

it("repeats the manual's worked example of learning, which is run there", () => {
  for (const phrase of ["sayso learn examples", "decisionEdge({"]) {
    expect(docExample("README.md", phrase)).toBe(docExample("docs/reference/learn.md", phrase));
  }
});

it("links only to files that exist", () => {
  const links = [...readFileSync(join(root, "README.md"), "utf8").matchAll(/\]\((docs\/[^)#]+)/g)].map(
    ([, path]) => path,
  );
  expect(links.length).toBeGreaterThan(10);
  for (const path of links) expect(() => readFileSync(join(root, path))).not.toThrow();
});

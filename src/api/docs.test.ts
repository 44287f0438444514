import { transformSync } from "esbuild";
import { expect, it } from "vitest";
import { argumentsOf, docExample } from "../../test/doc-examples.js";
import { sayso, script } from "../../test/run.js";
import { chatEndpoint } from "../models/chat/fixtures/chat-endpoint.js";
import { ownHome } from "../models/hosted/fixtures/servers.js";

const example = (page, phrase) => docExample(`docs/reference/${page}.md`, phrase);

const askAsIn = (page) => sayso(argumentsOf(example(page, "sayso ask")));

it.each([
  ["decide", "answers.team.choice"],
  ["decide", "shouting"],
  ["examples", "await decide("],
  ["tags", "await decide("],
])("prints what the example in %s.md with %s says", async (page, phrase) => {
  const source = example(page, phrase);
  const { code } = transformSync(source, { loader: "ts" });
  expect(await script(code)).toEqual({ code: 0, stdout: `${source.match(/; \/\/ (.+)\n$/)[1]}\n`, stderr: "" });
});

it("runs the example of the shortcuts", async () => {
  expect(await script(example("decide", "probabilityOf("))).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^refund 0\.\d+ (annoyed|furious)\n$/),
    stderr: "",
  });
});

it("gives a score for the command in decide.md", async () => {
  const { stdout } = await askAsIn("decide");
  expect(JSON.parse(stdout).answers.answer).toMatchObject({ type: "score", probabilities: { length: 3 } });
});

it("says yes to the command in embedded-model.md", async () => {
  expect((await askAsIn("embedded-model")).stdout).toMatch(/^Is it urgent\? yes \(confidence [\d.]+, local\)/);
});

it("asks a chat endpoint with the command in chat-models.md", async () => {
  const fake = await chatEndpoint();
  ownHome({ decisions: { provider: "ollama", endpoint: fake.url, wire: "chat", model: "another" } });
  expect((await askAsIn("chat-models")).stdout).toContain("Is it urgent? yes (confidence 0.50");
  expect(fake.bodies()).toMatchObject([{ model: "qwen3" }]);
});

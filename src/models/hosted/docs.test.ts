import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { docExample } from "../../../test/doc-examples.js";
import { script } from "../../../test/run.js";
import { PRESETS } from "../../settings/providers.js";
import { fakeEndpoint, ownHome } from "./fixtures/servers.js";

const PAGE = "docs/reference/hosted-models.md";

it.each([
  // The fake counts 32 tokens, at $0.042 a million.
  ["sources, usage", { urgent: 0.9 }, /^0.9 jev-latest 0.000001344\d*\n$/],
  ["hostedModel({", { answer: 0.9 }, /^0.9\n$/],
  ["withFallback(", { answer: "refund" }, /^refund\n$/],
])("runs the example with %s, against the fake", async (phrase, answers, output) => {
  const fake = await fakeEndpoint({ script: answers, apiKey: "k" });
  ownHome({
    decisions: {
      provider: "typesafe",
      endpoint: fake.endpoints.systemone,
      model: "jev-latest",
      api_key_env: "GPU_BOX_KEY",
    },
  });
  const source = docExample(PAGE, phrase).replace("http://gpu-box:8000", fake.url);
  expect(await script(source, { env: { GPU_BOX_KEY: "k" } })).toEqual({
    code: 0,
    stdout: expect.stringMatching(output),
    stderr: "",
  });
});

it.each(["scriptedModel({", "startFakeEndpoint({"])("runs the testing page's example with %s", async (phrase) => {
  expect(await script(docExample("docs/reference/testing.md", phrase))).toEqual({ code: 0, stdout: "", stderr: "" });
});

it.each(Object.entries(PRESETS).filter(([, { wire }]) => wire !== "chat"))(
  "lists %s with its model, keys and limits",
  (name, { model = "", keyVariables, limits }) => {
    const row = readFileSync(PAGE, "utf8")
      .split("\n")
      .find((line) => line.startsWith(`| \`${name}\``));
    for (const fact of [model, ...keyVariables, `| ${limits.questions} | ${limits.options} |`])
      expect(row).toContain(fact);
  },
);

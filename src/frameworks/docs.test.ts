import { expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { run, script } from "../../test/run.js";
import { fakeEndpoint, ownHome } from "../models/hosted/fixtures/servers.js";

it.each([
  ['catchAll: "escalate"', { route: "refund" }, "Your refund is on its way.\n"],
  ["decisionNode({", { route: { refund: 0.5, technical: 0.3, other: 0.2 } }, "An engineer is on it.\n"],
])("runs the LangGraph page's example with %s", async (phrase, answers, stdout) => {
  const fake = await fakeEndpoint({ script: answers });
  ownHome({ decisions: { endpoint: fake.endpoints.decisions, model: "m" } });
  expect(await script(docExample("docs/reference/langgraph.md", phrase))).toEqual({ code: 0, stdout, stderr: "" });
});

it.each([
  ["decisionModel(", /^refund [\d.]+\n$/],
  ["new HumanMessage(", /^technical [\d.]+\n$/],
])("runs the embedded model through %s", async (phrase, output) => {
  const { code, stdout } = await script(docExample("docs/reference/agents.md", phrase));
  expect([code, stdout]).toEqual([0, expect.stringMatching(output)]);
});

it("runs the LangGraph page's example that takes its model from the run", async () => {
  const { code, stdout } = await script(docExample("docs/reference/langgraph.md", "config.configurable.model"));
  expect([code, stdout]).toEqual([0, "Your refund is on its way.\n"]);
});

it("routes the example's dozen emails with no key, and escalates the unclear ones", async () => {
  const { code, stdout } = await run(process.execPath, ["examples/email-router.js"]);
  const routes = stdout
    .trim()
    .split("\n")
    .map((line) => line.split(" ")[0]);
  const expected = ["refund", "technical", "delivery", "escalate"].flatMap((route) => [route, route, route]);
  expect([code, routes]).toEqual([0, expected]);
});

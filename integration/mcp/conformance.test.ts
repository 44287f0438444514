import { expect, it } from "vitest";
import { spawnServer } from "../../src/server/fixtures/servers.js";
import { installed, node22 } from "./node22.js";

async function conform(suite, scenario, ...flags) {
  const { url } = await spawnServer();
  const args = ["server", "--url", `${url}/mcp`, "--scenario", scenario, ...flags];
  return node22([installed(`${suite}/dist/index.js`), ...args]);
}

const modern = (scenario) => conform("@modelcontextprotocol/conformance", scenario, "--spec-version", "2026-07-28");
const ALL_PASSED = { code: 0, stdout: expect.stringMatching(/Passed: ([1-9]\d*)\/\1, 0 failed/) };

it.each(["server-initialize", "ping", "tools-list", "prompts-list", "dns-rebinding-protection"])(
  "passes %s of 2025-11-25",
  async (scenario) => expect(await conform("conformance-legacy", scenario)).toMatchObject(ALL_PASSED),
);

it.each([
  "tools-list",
  "prompts-list",
  "http-header-validation",
  "dns-rebinding-protection",
  "server-sse-multiple-streams",
  "input-required-result-unsupported-methods",
])("passes %s of 2026-07-28", async (scenario) => expect(await modern(scenario)).toMatchObject(ALL_PASSED));

it.each([
  ["server-stateless", "24/28", /does not list the diagnostic tool/],
  ["caching", "5/7", /^resources\/.* Method not found/],
])("passes all of %s that needs no fixture tool or resource", async (scenario, passed, cause) => {
  const { stdout } = await modern(scenario);
  expect(stdout).toContain(`Passed: ${passed},`);
  const errors = [...stdout.matchAll(/^ +Error: (.*)/gm)].map(([, error]) => error);
  expect(new Set(errors.map((error) => cause.test(error)))).toEqual(new Set([true]));
});

import { join } from "node:path";
import { expect, it } from "vitest";
import { DecisionModelError } from "../../src/core/errors.js";
import { fakeEndpoint, ownHome } from "../../src/models/hosted/fixtures/servers.js";
import { root, run } from "../../test/run.js";

/** A thread in a new SQLite file, whose model is the fake. Each `act` is a new process. */
async function thread(script) {
  const fake = await fakeEndpoint({ script });
  const database = join(ownHome({ decisions: { endpoint: fake.endpoints.decisions, model: "m" } }), "threads.db");
  const act = async (...args) => {
    const { stdout, stderr } = await run(process.execPath, [
      join(root, "integration/langgraph/graph.js"),
      database,
      ...args,
    ]);
    expect(stderr).toBe("");
    return JSON.parse(stdout);
  };
  return { act, requests: fake.requests };
}

it("routes when a new process resumes after a failure, with one successful call", async () => {
  const { act, requests } = await thread([new DecisionModelError("busy", { kind: "rate_limit" }), { route: "refund" }]);
  expect(await act("start")).toEqual({ error: "EdgeConditionError", status: 429 });
  expect(await act("resume")).toMatchObject({
    visited: ["read", "refund"],
    decision: { choice: "refund", confidence: 1 },
  });
  expect(requests).toHaveLength(2);
});

it("keeps its route through updateState, with one call", async () => {
  const { act, requests } = await thread([{ route: "refund" }, { route: "technical" }]);
  expect((await act("pause")).visited).toEqual(["read"]);
  await act("update", "Edited by a person.");
  expect(await act("resume")).toMatchObject({ body: "Edited by a person.", visited: ["read", "refund"] });
  expect(requests).toHaveLength(1);
});

it("hands an unsure case to a person and obeys them, with one call", async () => {
  const { act, requests } = await thread([{ route: { refund: 0.6, technical: 0.4 } }, { route: "refund" }]);
  expect((await act("start")).__interrupt__).toMatchObject([{ value: { refund: 0.6, technical: 0.4 } }]);
  expect((await act("answer", "technical")).visited).toEqual(["read", "technical"]);
  expect(requests).toHaveLength(1);
});

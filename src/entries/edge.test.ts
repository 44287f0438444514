import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, it, onTestFinished, vi } from "vitest";
import * as edge from "../../dist/edge.js";
import * as main from "../../dist/index.js";
import { scriptedModel, startFakeEndpoint } from "../../dist/testing.js";
import { root, scratchFolder } from "../../test/run.js";

const call = { input: "The site is down.", questions: { urgent: edge.predicate("Is it urgent?") } };

async function vendor() {
  const fake = await startFakeEndpoint({ script: { urgent: 0.9 } });
  onTestFinished(() => fake.close());
  onTestFinished(() => vi.unstubAllEnvs());
  return { ...fake, fetch: (_, init) => fetch(fake.endpoints.systemone, init) };
}

it("has all of the main entry but label()", () => {
  expect([...Object.keys(edge), "label"].sort()).toEqual(Object.keys(main).sort());
});

it("bundles for a browser, and answers with only the web's globals", async () => {
  const { outputFiles } = await build({
    stdin: { contents: 'export * from "sayso/edge"', resolveDir: root },
    bundle: true,
    platform: "browser",
    globalName: "sayso",
    write: false,
    logLevel: "silent",
  });
  const fake = await vendor();
  const web = { AbortController, AbortSignal, TextDecoder, TextEncoder, URL, Headers, crypto, performance };
  const program = `${outputFiles[0].text}
    const model = sayso.withCache(sayso.withRetry(sayso.hostedModel({ provider: "typesafe", apiKey: "made-up" })));
    sayso.decide({ model, ...${JSON.stringify(call)} })`;
  const globals = { ...web, setTimeout, clearTimeout, structuredClone, fetch: fake.fetch };
  expect((await runInNewContext(program, globals)).answers.urgent.probability).toBe(0.9);
});

it("knows the errors of a model from another entry", async () => {
  const down = scriptedModel(new main.DecisionModelError("It is down", { kind: "server" }));
  const { answers } = await edge.decide({ ...call, model: down, fallback: scriptedModel({ urgent: 0.8 }) });
  expect(answers.urgent.probability).toBe(0.8);
});

it("takes a spec's key from its variable, and sends that to no other endpoint", async () => {
  const { fetch, requests, endpoints } = await vendor();
  await expect(edge.decide({ ...call, fetch, model: "typesafe/jev-latest" })).rejects.toThrow(
    /^no key for .*\nGive hostedModel\(\) an apiKey, or set TYPESAFE_API_KEY/,
  );
  vi.stubEnv("TYPESAFE_API_KEY", "made-up");
  await edge.decide({ ...call, fetch, model: edge.withRetry("typesafe/jev-latest") });
  const model = edge.hostedModel({ provider: "typesafe", endpoint: endpoints.systemone, model: "mine" });
  await edge.decide({ ...call, model });
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer made-up", undefined]);
});

it("reads no settings", async () => {
  const { fetch, requests } = await vendor();
  vi.stubEnv("SAYSO_HOME", scratchFolder());
  vi.stubEnv("SAYSO_MODEL", "ollama/nimble");
  await expect(edge.decide({ ...call, fetch })).rejects.toThrow(/^no model is named.*\nGive one/);
  expect(requests).toEqual([]);
});

it.each(["local", "triage.sayso.json"])("says how to reach %s", async (model) => {
  await expect(edge.decide({ ...call, model })).rejects.toThrow(/needs Node.*\nRun `sayso serve`/);
});

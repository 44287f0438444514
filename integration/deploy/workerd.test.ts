import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, it, onTestFinished, vi } from "vitest";
import { startFakeEndpoint } from "../../dist/testing.js";
import { docExample } from "../../test/doc-examples.js";
import { root, scratchFolder } from "../../test/run.js";
import { tools, write } from "./project.js";

const workerd = join(tools, "@cloudflare", readdirSync(join(tools, "@cloudflare"))[0], "bin/workerd");

/** Runs a worker with no Node compatibility. Whatever it fetches goes to the fake. */
async function startWorker(contents, options) {
  const fake = await startFakeEndpoint({ apiKey: "made-up", ...options });
  onTestFinished(() => fake.close());
  const cwd = scratchFolder();
  const bundle = { bundle: true, format: "esm", platform: "browser", conditions: ["workerd"] };
  await build({ ...bundle, stdin: { contents, resolveDir: root }, outfile: join(cwd, "worker.js") });
  write(cwd, {
    "config.capnp": `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (
        services = [
          (name = "vendor", external = (address = "${new URL(fake.url).host}", http = ())),
          (name = "main", worker = (
            modules = [(name = "worker", esModule = embed "worker.js")],
            compatibilityDate = "2025-06-01",
            bindings = [(name = "TYPESAFE_API_KEY", text = "made-up")],
            globalOutbound = "vendor",
          )),
        ],
        sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
      );`,
  });
  const child = spawn(workerd, ["serve", "config.capnp", "--control-fd=1"], {
    cwd,
    env: {},
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => child.kill("SIGKILL"));
  const [listening] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  const url = `http://127.0.0.1:${JSON.parse(listening).port}`;
  return { fake, ask: async (body, query = "") => (await fetch(url + query, { method: "POST", body })).json() };
}

/** A worker whose model, made once, serves all its requests. */
const sharing = (model) => `
  import { cascade, decide, hostedModel, predicate, withBudget, withCache, withFallback, withRetry } from "sayso/edge";
  const jev = hostedModel({ provider: "typesafe", apiKey: "made-up" });
  const model = ${model};
  export default {
    async fetch(request) {
      const asking = decide({ model, input: await request.text(), questions: { urgent: predicate("Is it urgent?") } });
      if (request.url.endsWith("?hasty")) return scheduler.wait(500).then(() => Response.json("gave up"));
      return Response.json(await asking.then(({ answers }) => answers.urgent.probability, ({ message }) => message));
    },
  };`;

it("runs the manual's worker", async () => {
  const { ask, fake } = await startWorker(docExample("docs/guides/deploy.md", "sayso/edge"), {
    script: { answer: "refund" },
  });
  expect(await ask("I was charged twice.")).toMatchObject({ choice: "refund" });
  expect(fake.requests).toMatchObject([{ path: "/v1/systemone", headers: { host: "api.typesafe.ai" } }]);
});

it("shares every wrapper between requests that are in flight together", async () => {
  let busy = 2;
  const { ask } = await startWorker(
    sharing(
      "withBudget(withCache(cascade(withFallback(withRetry(jev), jev), jev, { minConfidence: 0.5 })), { maxCost: 1 })",
    ),
    {
      script: { urgent: 0.9 },
      latencyMs: 200,
      respond: () => (busy-- > 0 ? { status: 429, headers: { "retry-after-ms": "100" } } : undefined),
    },
  );
  expect(await Promise.all(["a", "a", "b", "c", "c"].map((text) => ask(text)))).toEqual(Array(5).fill(0.9));
  expect(await ask("a")).toBe(0.9);
});

// workerd drops the I/O of a request that has ended, so whatever waited for that would wait for ever.
it.each(["withCache(jev)", "withRetry(jev)", "withBudget(jev, { maxCost: 1 })"])(
  "answers through %s after a request has ended with its call in flight",
  async (model) => {
    const { ask, fake } = await startWorker(sharing(model), { script: { urgent: 0.9 }, latencyMs: 1000 });
    const hasty = ask("a", "?hasty");
    await vi.waitFor(() => expect(fake.requests).toHaveLength(1), 30_000);
    expect(await Promise.all([hasty, ask("a")])).toEqual(["gave up", 0.9]);
    expect(await ask("a")).toBe(0.9);
  },
  20_000,
);

// The budget has room for one call's hold, and a call costs far less than it holds.
const TIGHT =
  "withBudget(hostedModel({ endpoint: 'https://own.test/v1/decisions', model: 'm', apiKey: 'made-up' }), { maxCost: 0.9, pricePerToken: 0.001, pricePerOutputToken: 0 })";

it("has requests take turns near a budget's limit, and refuses them once a dropped call holds the rest", async () => {
  const { ask, fake } = await startWorker(sharing(TIGHT), { script: { urgent: 0.9 }, latencyMs: 1000 });
  expect(await Promise.all([ask("a"), ask("b")])).toEqual([0.9, 0.9]);
  expect(await ask("c", "?hasty")).toBe("gave up");
  expect(await ask("d")).toMatch(/the budget .* is met/);
  expect(await ask("e")).toMatch(/the budget .* is met/);
  expect(fake.requests).toHaveLength(3);
}, 40_000);

it("asks a chat model", async () => {
  const top_logprobs = [
    { token: "yes", logprob: Math.log(0.8) },
    { token: "no", logprob: Math.log(0.2) },
  ];
  const choices = [{ message: { content: "yes" }, logprobs: { content: [{ ...top_logprobs[0], top_logprobs }] } }];
  const { ask } = await startWorker(
    sharing('hostedModel({ provider: "openai", wire: "chat", model: "m", apiKey: "made-up" })'),
    {
      respond: () => ({ body: { choices } }),
    },
  );
  expect(await ask("The site is down.")).toBeCloseTo(0.8);
});

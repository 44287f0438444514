import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { sayso } from "../../test/run.js";
import {
  cascade,
  DecisionModelError,
  decide,
  hostedModel,
  predicate,
  probabilityOf,
  withBudget,
  withCache,
  withFallback,
  withRetry,
} from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { freshJournal, logged } from "../journal/fixtures/journal.js";
import { failureOf, fakeEndpoint } from "../models/hosted/fixtures/servers.js";
import { withJournal } from "../models/wrappers/journal.js";

freshJournal();

const SECRET = "tenant-of-the-north";
const headers = { "X-Tenant": `Token ${SECRET}`, "x-unset": undefined };
const down = new DecisionModelError("Down.", { kind: "server" });
const request = { input: "text", questions: { answer: predicate("Is it?") } };
const ask = (options) => probabilityOf("text", "Is it?", options);

async function hosted(options = {}, wire = "decisions") {
  const fake = await fakeEndpoint({ script: { answer: 0.6 }, ...options });
  const model = hostedModel({ endpoint: fake.endpoints.decisions, model: "m", wire });
  return { model, requests: fake.requests, tenants: () => fake.requests.map((sent) => sent.headers["x-tenant"]) };
}

it("hands a call's options through every wrapper", async () => {
  const seen = [];
  const inner = scriptedModel((_, options) => seen.push(options) && { answer: 0.9 });
  const wrapped = withCache(withRetry(withFallback(cascade(inner, inner, { minConfidence: 0 }), inner)));
  const model = withBudget(wrapped, { maxCost: 1, pricePerToken: 0, pricePerOutputToken: 0 });
  const options = { verbatim: true, journal: false, metadata: { user: 1 }, headers: { a: "b" } };
  await ask({ model, ...options });
  expect(seen).toMatchObject([options]);
});

it("caches apart what verbatim or a header may change, and together what differs in metadata", async () => {
  const inner = scriptedModel();
  const model = withCache(inner);
  for (const options of [{}, { verbatim: false, metadata: { a: 1 }, headers: {} }]) await ask({ model, ...options });
  expect(inner.calls).toHaveLength(1);
  await ask({ model, verbatim: true });
  await ask({ model, headers: { a: "1", b: "2" } });
  await ask({ model, headers: { B: "2", A: "1" } });
  await ask({ model, headers: { a: "2", b: "2" } });
  expect(inner.calls).toHaveLength(4);
});

const circular = {};
circular.self = circular;

it.each([
  [{ verbatim: "yes" }, "verbatim is not a boolean"],
  [{ journal: "false" }, "journal is not a boolean"],
  [{ metadata: "u_42" }, "metadata is not an object"],
  [{ metadata: null }, "metadata is not an object"],
  [{ metadata: [1] }, "metadata is not an object"],
  [{ metadata: circular }, "metadata is not JSON"],
  [{ metadata: { ids: new Set([1]) } }, '"ids" is not a plain object'],
  [{ metadata: { note: "é".repeat(9000) } }, "over the limit of 16 KiB"],
  [{ headers: new Headers({ a: SECRET }) }, "headers is not a plain object"],
  [{ headers: { [`a: ${SECRET}`]: "" } }, "a name that HTTP does not allow"],
  [{ headers: { a: `${SECRET}\r\nb: c` } }, "not one line of ASCII"],
  [{ headers: { a: 1 } }, "is not a string"],
  [{ headers: { a: SECRET, A: SECRET } }, "given twice"],
  [{ headers: { Authorization: SECRET } }, "is for the model's key"],
  [{ headers: { "Content-Length": "1" } }, "is set by sayso"],
  [{ headers: { a: SECRET.repeat(500) } }, "over the limit of 8 KiB"],
])("refuses wrong options (%#), from decide() and from a model's own decide", async (options, problem) => {
  const model = scriptedModel();
  for (const call of [() => ask({ model, ...options }), () => model.decide(request, options)]) {
    const error = await failureOf(call());
    expect(error).toMatchObject({ name: "InvalidRequestError", message: expect.stringContaining(problem) });
    expect(error.message).not.toContain(SECRET);
  }
  expect(model.calls).toEqual([]);
});

describe("headers", () => {
  it.each(["decisions", "chat"])("reach an endpoint of the %s wire, which gets no metadata", async (wire) => {
    const { model, requests, tenants } = await hosted({ respond: () => ({ status: 500, body: {} }) }, wire);
    await failureOf(ask({ model, headers, metadata: { user: "u_42" } }));
    expect(tenants()).toEqual([`Token ${SECRET}`]);
    expect(JSON.stringify(requests)).not.toMatch(/u_42|x-unset/);
  });

  it.each([
    ["fallback", withFallback],
    ["cascade", (first, next) => cascade(first, next, { minConfidence: 0.9 })],
  ])("reach the second model of a %s only after one on this machine", async (_, join) => {
    const [first, second] = [await hosted({ script: down }), await hosted()];
    const unknown = { id: "own", decide: () => Promise.reject(down) };
    for (const one of [first.model, join(scriptedModel(down), first.model), unknown, scriptedModel(down)]) {
      await ask({ model: join(one, second.model), headers }).catch(() => {});
    }
    expect(first.tenants()).toEqual([`Token ${SECRET}`, `Token ${SECRET}`]);
    expect(second.tenants()).toEqual([undefined, undefined, undefined, `Token ${SECRET}`]);
  });

  it.each([503, 200])("stay out of errors and the journal, when a reply of %i quotes them", async (status) => {
    const body = { error: { message: `no such tenant: ${SECRET}` } };
    const { model } = await hosted({ respond: () => ({ status, headers: { "x-request-id": SECRET }, body }) });
    const error = await failureOf(ask({ model, headers }));
    await decide({ ...request, model: withJournal(withFallback(model, scriptedModel())), headers });
    for (const kept of [inspect(error), JSON.stringify(await logged())]) {
      expect(kept).toContain("no such tenant");
      expect(kept).not.toContain(SECRET);
    }
  });
});

describe("the journal", () => {
  const model = withJournal(scriptedModel());

  it("keeps metadata without its secrets, and shows it in the log and the exports", async () => {
    await ask({ model, metadata: { user: "u_42", password: "hunter22", at: new Date(0) } });
    await ask({ model });
    const metadata = { user: "u_42", password: "[REDACTED]", at: "1970-01-01T00:00:00.000Z" };
    expect((await logged()).map((entry) => entry.metadata)).toEqual([undefined, metadata]);
    const log = async (...flags) => (await sayso(["log", ...flags])).stdout;
    expect(await log()).toMatch(/input +metadata\n.*text\n.*text +user: u_42/);
    expect(JSON.parse((await log("--format", "jsonl")).split("\n")[1]).metadata).toEqual(metadata);
    expect(await log("--format", "csv")).toMatch(/,metadata\r?\n.*""user"":""u_42""/s);
  });

  it("has no call with journal: false", async () => {
    await ask({ model, journal: false });
    await ask({ model, journal: true, origin: "kept" });
    expect(await logged()).toMatchObject([{ origin: "kept" }]);
  });
});

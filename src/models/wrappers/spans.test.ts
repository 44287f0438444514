import { SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { beforeEach, expect, it } from "vitest";
import { script } from "../../../test/run.js";
import { choice, DecisionModelError, decide, predicate } from "../../entries/index.js";
import { scriptedModel } from "../../entries/testing.js";
import { resolveModel } from "../../resolve/resolve-model.js";

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
beforeEach(() => exporter.reset());

const questions = { urgent: predicate("Secret wording?"), team: choice("Which?", { refund: "Secret", other: null }) };
const ask = (model) => decide({ input: "secret text", questions, model });

it("makes a decision one span under the active one, with model, tokens, cost and outcomes, and nothing else", async () => {
  const scripted = scriptedModel({ urgent: 0.75, team: "refund" }, { id: "gemini-1" });
  const usage = { inputTokens: 30, outputTokens: 2, cost: 0.5 };
  const model = {
    id: "chat:google/gemini",
    decide: async (request) => ({ ...(await scripted.decide(request)), usage }),
  };
  const [{ id }, parent] = await trace
    .getTracer("app")
    .startActiveSpan("job", async (job) => [await ask(await resolveModel({ model })), job]);
  const [span, ...others] = exporter.getFinishedSpans();
  expect([span.name, span.kind, span.parentSpanContext.spanId, span.events, others]).toEqual([
    "decide chat:google/gemini",
    SpanKind.CLIENT,
    parent.spanContext().spanId,
    [],
    [],
  ]);
  expect(span.attributes).toEqual({
    "gen_ai.operation.name": "decide",
    "gen_ai.provider.name": "gcp.gemini",
    "gen_ai.request.model": "chat:google/gemini",
    "gen_ai.response.id": id,
    "gen_ai.response.model": "gemini-1",
    "gen_ai.usage.input_tokens": 30,
    "gen_ai.usage.output_tokens": 2,
    "gen_ai.usage.cost": 0.5,
    "sayso.origin": "code",
    "sayso.questions": ["urgent", "team"],
    "sayso.outcomes": ["true", "refund"],
    "sayso.confidences": [0.5, 1],
  });
});

it("gives a failure's kind, and not its message", async () => {
  const error = new DecisionModelError("cannot read secret text", { kind: "invalid_request" });
  await expect(ask(scriptedModel(error))).rejects.toBe(error);
  const [{ kind, status, attributes, events }] = exporter.getFinishedSpans();
  expect([kind, status, events]).toEqual([SpanKind.INTERNAL, { code: SpanStatusCode.ERROR }, []]);
  expect(attributes).toMatchObject({ "error.type": "invalid_request", "gen_ai.provider.name": "sayso" });
  expect(JSON.stringify(attributes)).not.toContain("secret");
});

it("does not load the API in a program that has not set it up", async () => {
  const { stdout } = await script(`import { createRequire } from "node:module";
    import { decide, predicate } from "sayso";
    import { scriptedModel } from "sayso/testing";
    const isLoaded = () => Object.keys(createRequire(process.cwd() + "/").cache).some((file) => file.includes("@opentelemetry"));
    await decide({ model: scriptedModel(), input: "text", questions: { a: predicate("Is it?") } });
    console.log(isLoaded(), await import("@opentelemetry/api").then(isLoaded));`);
  expect(stdout).toBe("false true\n");
});

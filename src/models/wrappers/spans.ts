// Decisions as OpenTelemetry spans: https://opentelemetry.io/docs/specs/semconv/gen-ai/gen-ai-spans
import type { Attributes } from "@opentelemetry/api";
import { outcomeOf } from "../../core/answers.js";
import { ask } from "../../core/ask.js";
import { DecisionModelError } from "../../core/errors.js";
import type { DecisionModel, ModelResult } from "../../core/model.js";
import { wrap } from "../../core/wrap.js";

/** Where every copy of the API 1.x keeps what is registered. Until something is, a span would go nowhere. */
const REGISTERED = Symbol.for("opentelemetry.js.api.1");

/** Set on a call that has its span, so that it has one however models are nested. */
const TRACED = Symbol.for("sayso.traced");

/** As the id names it; in a cascade, that of the last model. */
function providerOf({ id, info }: DecisionModel): string {
  const named = info?.local ? undefined : /(?:^|> )(?:chat:)?(\w[^/>]*)\/[^>]*$/.exec(id)?.[1];
  return named === "google" ? "gcp.gemini" : (named ?? "sayso");
}

function attributesOf({ id, answers, sources, usage }: ModelResult): Attributes {
  const all = Object.values(answers);
  return {
    "gen_ai.response.id": id,
    "gen_ai.response.model": [...new Set(Object.values(sources).map(({ model }) => model))].join(" + "),
    "gen_ai.usage.input_tokens": usage.inputTokens,
    "gen_ai.usage.output_tokens": usage.outputTokens,
    "gen_ai.usage.cost": usage.cost,
    "sayso.questions": Object.keys(answers),
    "sayso.outcomes": all.map((answer) => (answer.type === "refusal" ? "(refused)" : String(outcomeOf(answer)))),
    "sayso.confidences": all.map((answer) => (answer.type === "refusal" ? 0 : answer.confidence)),
  };
}

/** Makes each decision a span, in a program that has set up OpenTelemetry. No other program loads the API. */
export const withSpans = (model: DecisionModel): DecisionModel =>
  wrap(model, async (request, options = {}) => {
    const isWanted = REGISTERED in globalThis && !(TRACED in options);
    const api = isWanted && (await import("@opentelemetry/api").catch(() => undefined));
    if (!api) return model.decide(request, options);
    const kind = model.info?.local ? api.SpanKind.INTERNAL : api.SpanKind.CLIENT;
    const attributes = {
      "gen_ai.operation.name": "decide",
      "gen_ai.provider.name": providerOf(model),
      "gen_ai.request.model": model.id,
      "sayso.origin": options.origin,
    };
    const marked = { ...options, [TRACED]: true };
    return api.trace.getTracer("sayso").startActiveSpan(`decide ${model.id}`, { kind, attributes }, async (span) => {
      try {
        const result = await ask(model, request, marked);
        span.setAttributes(attributesOf(result));
        return result;
      } catch (error) {
        // Not its message, which may quote the text.
        const name = error instanceof Error ? error.name : "_OTHER";
        span.setAttribute("error.type", error instanceof DecisionModelError ? error.kind : name);
        span.setStatus({ code: api.SpanStatusCode.ERROR });
        throw error;
      } finally {
        span.end();
      }
    });
  });

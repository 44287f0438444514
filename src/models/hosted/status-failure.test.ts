import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { sayso } from "../../../test/run.js";
import { hostedModel, predicate, probabilityOf } from "../../entries/index.js";
import { failureOf, fakeEndpoint, ownHome } from "./fixtures/servers.js";

const openRouter = (code, metadata) => ({ status: code, body: { error: { code, message: "No.", metadata } } });
const cloudflare = (status, code) => ({ status, body: { success: false, errors: [{ code, message: "No." }] } });
const said = (status, error) => ({ status, body: { error: { message: "No.", ...error } } });

const IN_FLIGHT = openRouter(402, {
  reason: "in_flight_budget_exhausted",
  limit_source: "openrouter_in_flight_budget",
});
const MODERATED = openRouter(403, { reasons: ["harassment"], flagged_input: "the row's own words" });
const TOO_LONG = /too long for this model/;

it.each([
  ["OpenRouter's budget in flight", IN_FLIGHT, "rate_limit"],
  ["OpenRouter's spent credit", openRouter(402, { limit_source: "openrouter_credits" }), "quota"],
  ["OpenRouter's costly request", openRouter(402, { reason: "weight_exceeds_budget" }), "invalid_request"],
  ["OpenRouter's spent key limit", openRouter(403, { limit_source: "openrouter_key_limit" }), "quota"],
  ["OpenRouter's moderation", MODERATED, "refused"],
  ["OpenRouter's failure under a 200", { ...openRouter(502), status: 200 }, "server"],
  ["Cloudflare's allowance for the day", cloudflare(429, 3036), "quota"],
  ["Cloudflare's lack of capacity", cloudflare(429, 3040), "rate_limit"],
  ["Vercel's missing card", said(403, { type: "customer_verification_required" }), "quota"],
  ["Anthropic's spent credit", said(400, { message: "Your credit balance is too low" }), "quota"],
  ["Anthropic's spend limit", said(400, { message: "You have reached your specified API usage limits" }), "quota"],
  ["Anthropic's cap for a tier", said(429, { details: { error_code: "enforced_spend_limit_reached" } }), "quota"],
  ["OpenRouter's guardrail", openRouter(403, { patterns: ["ignore all previous instructions"] }), "refused"],
  ["Groq's spend limit", said(400, { code: "blocked_api_access" }), "quota"],
  ["OpenRouter's cap on credit", openRouter(400, { error_type: "token_limit_exceeded" }), "quota"],
  ["Groq's lack of capacity", said(498), "rate_limit"],
  ["Google's wrong key", said(400, { details: [{ reason: "API_KEY_INVALID" }] }), "auth"],
  ["Gemini's wrong key", { status: 400, body: [{ error: { message: "Please pass a valid API key" } }] }, "auth"],
  ["OpenAI's long input", said(400, { param: "input", code: null }), "invalid_request", TOO_LONG],
  ["llama.cpp's long input", said(400, { type: "exceed_context_size_error" }), "invalid_request", TOO_LONG],
  ["Anthropic's long input", said(400, { message: "prompt is too long: 9 tokens" }), "invalid_request", TOO_LONG],
  [
    "vLLM's long input",
    said(400, { message: "longer than the maximum model length of 9" }),
    "invalid_request",
    TOO_LONG,
  ],
])("knows %s", async (_, response, kind, fix = /./) => {
  const fake = await fakeEndpoint({ respond: () => response });
  const model = hostedModel({ endpoint: fake.endpoints.decisions, model: "m" });
  const error = await failureOf(probabilityOf("text", "Is it?", { model }));
  expect(error).toMatchObject({ kind, message: expect.stringMatching(fix) });
});

it("takes a batch past OpenRouter's budget in flight, and past a moderated row", async () => {
  const waits = [{ ...IN_FLIGHT, headers: { "retry-after": "0" } }];
  const fake = await fakeEndpoint({ respond: ({ body }) => (body.input === "rude" ? MODERATED : waits.pop()) });
  const cwd = ownHome({ decisions: { endpoint: fake.endpoints.decisions, model: "m" } });
  writeFileSync(join(cwd, "rows.csv"), "text\nrude\nkind\n");
  writeFileSync(join(cwd, "q.json"), JSON.stringify({ a: predicate("Is it?") }));
  const { stdout, stderr } = await sayso(["batch", "rows.csv", "--questions", "q.json"], { cwd });
  expect(stdout + stderr).toMatch(/1 refused/);
  expect(fake.requests.map(({ body }) => body.input).sort()).toEqual(["kind", "kind", "rude"]);
});

// What sayso sends to each vendor, held against that vendor's own SDK. Every request goes to a loopback fake.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createGoogle } from "@ai-sdk/google";
import { experimental_decide } from "ai";
import { expect, it } from "vitest";
import { choice, decide, hostedModel, predicate, score } from "../../src/entries/index.js";
import { chatEndpoint, completion, obliging } from "../../src/models/chat/fixtures/chat-endpoint.js";
import { failureOf } from "../../src/models/hosted/fixtures/servers.js";
import { root, run } from "../../test/run.js";

const apiKey = "a-made-up-key";
const input = { subject: "Where is my parcel?", days: 9 };
const desks = { post: "Parcels and letters", other: null };
const questions = {
  late: predicate("Is the parcel late?", { true: "Past its date" }),
  desk: choice("Which desk?", desks),
  mood: score("How upset?", ["calm", "furious"]),
};

const TYPES = `
import type { ChatRequest$Outbound } from "@openrouter/sdk/models";
import type { ChatCompletionCreateParamsNonStreaming as Groq } from "groq-sdk/resources/chat/completions";
import type { ChatCompletionCreateParamsNonStreaming as OpenAI } from "openai/resources/chat/completions";
type OpenRouter = Omit<ChatRequest$Outbound, "stream">;
type Templated = OpenAI & { chat_template_kwargs: { enable_thinking: boolean } };
// @ts-expect-error: a member that the type lacks is found
({ model: "m", messages: [], logprob: true }) satisfies OpenAI;
`;

// The rest have no chat client of their own, and tell their users to take OpenAI's.
const TYPE_OF = { groq: "Groq", openrouter: "OpenRouter", llamacpp: "Templated", vllm: "Templated" };
const PROVIDERS = ["openai", "anthropic", "google", "vercel", "ollama", "lmstudio", ...Object.keys(TYPE_OF)];

it("sends chat requests of each vendor's own type, for log probabilities and for stated ones", async () => {
  const lines = [TYPES];
  for (const provider of PROVIDERS) {
    const { fetch, bodies } = await chatEndpoint((request) => {
      const { body } = request.logprobs ? completion("yes") : obliging(request);
      // Enough tokens that no prompt looks cut.
      return { body: { ...body, usage: { prompt_tokens: 900, completion_tokens: 2 } } };
    });
    await decide({ input, questions, model: hostedModel({ provider, wire: "chat", model: "m", apiKey, fetch }) });
    lines.push(...bodies().map((body) => `(${JSON.stringify(body)}) satisfies ${TYPE_OF[provider] ?? "OpenAI"};`));
  }
  expect(lines).toHaveLength(18);
  const file = join(root, "integration/chat/.scratch/requests.ts");
  writeFileSync(file, lines.join("\n"));
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const flags = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext".split(" ");
  expect(await run(process.execPath, [tsc, ...flags, file])).toMatchObject({ code: 0, stdout: "" });
});

it("asks and hears at Google's decision endpoint what the AI SDK's provider does", async () => {
  const answers = {
    late: { type: "noul", noul: 0.9 },
    desk: { type: "choice", choice: "post", probabilities: { other: 0.25, post: 0.75 } },
    mood: { type: "score", score: 0.75, probabilities: { 0: 0.25, 1: 0.75 } },
  };
  const { fetch, urls, requests } = await chatEndpoint(() => ({
    body: { answers, usage: { total_input_tokens: 40 } },
  }));
  const theirs = await experimental_decide({
    model: createGoogle({ apiKey, fetch }).decisionModel("gemini-decision-1"),
    state: input,
    questions: {
      late: { type: "boolean", instructions: "Is the parcel late?", criteria: { true: "Past its date" } },
      desk: { type: "choice", instructions: "Which desk?", criteria: desks },
      mood: { type: "score", instructions: "How upset?", criteria: ["calm", "furious"] },
    },
  });
  const ours = await decide({ input, questions, model: hostedModel({ provider: "google", apiKey, fetch }) });

  const sent = requests.map(({ body, headers }, at) => [
    urls[at],
    body,
    headers["x-goog-api-key"],
    headers.authorization,
  ]);
  expect(sent[1]).toEqual(sent[0]);
  expect(ours.answers.late.probability).toBe(theirs.answers.late.probability);
  expect(ours.answers.desk.probabilities).toEqual(theirs.answers.desk.probabilities);
  expect([ours.answers.mood.score, ours.usage.inputTokens]).toEqual([theirs.answers.mood.score, 40]);
});

it("takes a text that Google blocks as a refusal", async () => {
  const { fetch } = await chatEndpoint(() => ({ body: { prompt_feedback: { block_reason: "SAFETY" } } }));
  const error = await failureOf(
    decide({ input, questions, model: hostedModel({ provider: "google", apiKey, fetch }) }),
  );
  expect(error.refused).toEqual(Object.keys(questions));
});

// A real llama.cpp server. Its model is too weak to judge anything, so this tests the wire and not the answers.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { beforeAll, expect, it, vi } from "vitest";
import { choice, decide, hostedModel, predicate, score } from "../../src/entries/index.js";
import { chatModel } from "../../src/frameworks/ai-sdk.js";
import { failureOf, ownHome } from "../../src/models/hosted/fixtures/servers.js";
import { sayso } from "../../test/run.js";

const input = "The till is frozen, and the queue is out of the door.";
const questions = {
  urgent: predicate("Is it urgent?"),
  team: choice("Which team?", { technical: "Something does not work", refund: "The customer wants money back" }),
  mood: score("How upset is the writer?", ["calm", "annoyed", "furious"]),
};

let baseURL = "";
const at = (provider) => ({ provider, endpoint: `${baseURL}/chat/completions`, wire: "chat", model: "smol" });

beforeAll(async () => {
  const cwd = fileURLToPath(new URL(".scratch", import.meta.url));
  const flags = "-m smol.gguf --alias smol --host 127.0.0.1 --port 0 -t 1 -np 1 -c 1024 --no-warmup";
  const server = spawn("env/bin/llama-server", flags.split(" "), { cwd, stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(server, "close");
  let log = "";
  server.stderr.on("data", (text) => {
    log += text;
  });
  const listening = () => /listening on (http:\S+)/.exec(log)?.[1] ?? expect.fail(log);
  process.once("exit", () => server.kill());
  baseURL = `${await vi.waitFor(listening, 120_000)}/v1`;
  return () => server.kill() && closed;
});

it("answers all three types from the server's log probabilities", async () => {
  const { answers, sources, usage, raw } = await decide({ input, questions, model: hostedModel(at("llamacpp")) });
  expect(Object.values(sources)).toEqual(Array(3).fill({ model: "smol", basis: "logprobs" }));
  const { urgent, team, mood } = answers;
  for (const shares of [
    [urgent.probability, 1 - urgent.probability],
    Object.values(team.probabilities),
    mood.probabilities,
  ]) {
    expect(Math.min(...shares)).toBeGreaterThan(0);
    expect(shares.reduce((sum, share) => sum + share)).toBeCloseTo(1);
  }
  expect(usage.inputTokens).toBe(raw.reduce((sum, reply) => sum + reply.usage.prompt_tokens, 0));
  // The instructions and the text are read once.
  expect(raw.slice(1).map(({ timings }) => timings.cache_n > 60)).toEqual([true, true, true]);
});

it("gives the same answer through the command and through the AI SDK", async () => {
  ownHome({ decisions: { provider: "llamacpp", endpoint: `${baseURL}/systemone`, model: "smol" } });
  const { stdout } = await sayso(["ask", "Is it urgent?", "--text", input, "--model", "chat:llamacpp/smol", "--json"]);
  const model = chatModel(createOpenAICompatible({ name: "llamacpp", baseURL })("smol"));
  const { answers, sources } = await decide({ input, questions: { urgent: questions.urgent }, model });
  expect(sources.urgent.basis).toBe("logprobs");
  expect(Object.values(JSON.parse(stdout).answers)[0].probability).toBeCloseTo(answers.urgent.probability, 1);
});

it("says that a text is too long for the server's context", async () => {
  const error = await failureOf(decide({ input: input.repeat(200), questions, model: hostedModel(at("llamacpp")) }));
  expect(error).toMatchObject({ kind: "invalid_request", message: expect.stringContaining("too long for this model") });
});

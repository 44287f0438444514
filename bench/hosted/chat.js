// sayso's call to a chat model, beside the `openai` package sending the very same requests in the same order.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { OpenAI } from "openai";
import { decide, hostedModel } from "sayso";
import { race, report } from "../harness.js";
import { apiKey, input, saysoQuestions } from "./clients.js";

const [WARM_UP, CALLS] = [300, 1000];

const fake = fork(new URL("fake.js", import.meta.url));
try {
  const [url] = await once(fake, "message");
  const questions = await saysoQuestions();
  const endpoint = `${url}/v1/chat/completions`;
  const model = hostedModel({ provider: "openai", endpoint, wire: "chat", model: "m", apiKey });
  const bodies = [];
  const recording = (to, init) => bodies.push(JSON.parse(init.body)) && fetch(to, init);
  const { sources } = await decide({ input, questions, model, fetch: recording });
  assert.deepEqual([sources.crew.basis, bodies.length], ["logprobs", 4]);

  const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey }).chat;
  const [first, ...rest] = bodies;
  const calls = {
    sayso: () => decide({ input, questions, model }),
    openai: async () => [
      await completions.create(first),
      await Promise.all(rest.map((body) => completions.create(body))),
    ],
  };
  await race(calls, WARM_UP);
  const { sayso, openai } = await race(calls, CALLS);
  const detail = `${sayso.toFixed(2)} ms against ${openai.toFixed(2)} ms`;
  report("time a chat call, sayso / openai", sayso / openai, { atMost: 1.15 }, detail);
} finally {
  fake.disconnect();
}

// The endpoint, in a process of its own. It tells its parent where it listens, and ends with it.
import { startFakeEndpoint } from "sayso/testing";

const script = { urgent: 0.94, crew: { irrigation: 0.82, electrical: 0.15, other: 0.03 }, harm: [0.06, 0.85, 0.09] };

// As a chat model, it gives one token with twenty alternatives, which serves for any question.
const tokens = ["A", "yes", "B", "no", ..."CDEFGHJKLMNOPQRS"];
const top_logprobs = tokens.map((token, rank) => ({
  token,
  logprob: -0.7 * (rank + 1),
  bytes: [...Buffer.from(token)],
}));
const logprobs = { content: [{ ...top_logprobs[0], top_logprobs }] };
const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: "A" }, logprobs }];
const body = JSON.stringify({ model: "m", choices, usage: { prompt_tokens: 200, completion_tokens: 1 } });

const fake = await startFakeEndpoint({ script, record: false, respond: ({ wire }) => (wire ? undefined : { body }) });
process.send(fake.url);
process.on("disconnect", fake.close);

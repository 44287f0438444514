import { once } from "node:events";
import { expect, it } from "vitest";
import { choose, decide, predicate, probabilityOf, rate } from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { shortSighted } from "../tools/fixtures/held-model.js";

function warning(answer) {
  const inner = scriptedModel({ answer });
  const sources = { answer: { model: "small", certified: true } };
  const decide = async (request) => ({
    ...(await inner.decide(request)),
    id: "d-1",
    sources,
    warnings: ["it was cut"],
  });
  return { model: { id: "own", decide } };
}
const details = { id: "d-1", model: "small", certified: true, warnings: ["it was cut"] };

it("gives a choice or a score with its id, its source and its warnings", async () => {
  expect(await choose("Hi", "Which?", { a: null, b: null }, warning("a"))).toMatchObject({ choice: "a", ...details });
  expect(await rate("Hi", "How?", ["low", "high"], warning(1))).toMatchObject({ score: 1, ...details });
});

it("emits the warnings that a bare probability cannot carry", async () => {
  const emitted = once(process, "warning");
  expect(await probabilityOf("Hi", "Is it?", warning(0.9))).toBe(0.9);
  expect(await emitted).toMatchObject([{ name: "SaysoWarning", message: "it was cut" }]);
});

it.each([
  ["decide", (call) => decide({ input: "Hi", questions: { answer: predicate("Is it?") }, ...call })],
  ["choose", (call) => choose("Hi", "Which?", { a: null, b: null }, call)],
  ["rate", (call) => rate("Hi", "How?", ["low", "high"], call)],
  ["probabilityOf", (call) => probabilityOf("Hi", "Is it?", call)],
])("%s cuts a long input only with truncate: true", async (_, askWith) => {
  const model = shortSighted();
  await expect(askWith({ model })).rejects.toThrow("truncate: true");
  await expect(askWith({ model, truncate: "false" })).rejects.toThrow("truncate is not a boolean");
  await askWith({ model, truncate: true });
  expect(model.calls).toHaveLength(2);
});

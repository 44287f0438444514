import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { choice, DecisionModelError, decide, predicate, RefusalError, SaysoError, score } from "../entries/index.js";

const answering = (answers) => ({ id: "mine", decide: vi.fn(async () => ({ answers })) });
const urgent = predicate("Is it urgent?");
const yes = { type: "predicate", probability: 0.9 };

it("completes a model's result, and computes the confidence itself", async () => {
  const model = answering({ urgent: { ...yes, confidence: 0.1 } });
  expect(await decide({ input: "Help!", questions: { urgent }, model })).toEqual({
    id: expect.any(String),
    answers: { urgent: { type: "predicate", probability: 0.9, confidence: 0.8 } },
    sources: { urgent: { model: "mine" } },
    usage: { inputTokens: 0, outputTokens: 0 },
    warnings: [],
    raw: [],
  });
});

it("answers a choice of one option without the model", async () => {
  const model = answering({});
  const { answers } = await decide({ input: "Hi", questions: { team: choice("Which?", { only: null }) }, model });
  expect(answers.team).toEqual({ type: "choice", choice: "only", probabilities: { only: 1 }, confidence: 1 });
  expect(model.decide).not.toHaveBeenCalled();
});

it("throws a refusal that holds the other answers", async () => {
  const model = answering({ urgent: yes, legal: { type: "refusal" } });
  const error = await decide({ input: "Hi", questions: { urgent, legal: urgent }, model }).catch((thrown) => thrown);
  for (const type of [RefusalError, DecisionModelError, SaysoError]) expect(error).toBeInstanceOf(type);
  expect(error).toMatchObject({ name: "RefusalError", kind: "refused", refused: ["legal"], retryable: false });
  expect(error.answers).toEqual({ urgent: { ...yes, confidence: 0.8 } });
});

it("rejects at once on an abort, even when the model does not listen", async () => {
  const controller = new AbortController();
  const model = { id: "deaf", decide: () => new Promise(() => controller.abort(new Error("enough"))) };
  await expect(decide({ input: "Hi", questions: { urgent }, model, signal: controller.signal })).rejects.toThrow(
    "enough",
  );
});

it.each([
  [urgent, undefined],
  [urgent, { type: "predicate", probability: 1.2 }],
  [urgent, { type: "score", probabilities: [0, 1] }],
  [choice("Which?", { a: null, b: null }), { type: "choice", choice: "constructor", probabilities: { a: 1 } }],
  [choice("Which?", { a: null, b: null }), { type: "choice", choice: "a", probabilities: { a: 0, b: 0 } }],
  [score("How much?", ["low", "high"]), { type: "score", probabilities: [1] }],
])("refuses an answer that does not fit its question (%#)", async (q, answer) => {
  const call = decide({ input: "Hi", questions: { q }, model: answering({ q: answer }) });
  await expect(call).rejects.toMatchObject({ kind: "invalid_reply" });
});

it("takes any text as a question's or an option's name", async () => {
  const name = fc
    .oneof(fc.constantFrom("__proto__", "constructor", "10", "\ud800"), fc.string())
    .filter((s) => !!s.trim());
  await fc.assert(
    fc.asyncProperty(name, async (key) => {
      const model = answering({ [key]: { type: "choice", choice: key, probabilities: { [key]: 1 } } });
      const questions = { [key]: choice("Which?", { [key]: null, [`not ${key}`]: null }) };
      const { answers } = await decide({ input: "Hi", questions, model });
      expect(Object.entries(Object.values(answers)[0].probabilities)).toEqual([
        [key, 1],
        [`not ${key}`, 0],
      ]);
    }),
  );
});

describe("a wrong call names the place and the fix", () => {
  const circular = {};
  circular.self = circular;
  const many = Object.fromEntries(Array.from({ length: 256 }, (_, index) => [`o${index}`, null]));
  it.each([
    [{ input: " \n" }, /^input is empty\nGive the text/],
    [{ input: {} }, /^input is empty/],
    [{ input: 7 }, /^input is a number/],
    [{ input: circular }, /^input is circular/],
    [{ input: { big: 1n } }, /^input is not JSON/],
    [{ input: "é".repeat(3 * 2 ** 20) }, /^input is over the limit of 4 MiB/],
    [{ questions: {} }, /^questions is empty/],
    [{ questions: [urgent] }, /^questions is not an object/],
    [{ questions: { q: predicate("") } }, /^questions.q.instructions is empty/],
    [{ questions: { q: choice("Which?", {}) } }, /^questions.q.options has no options/],
    [{ questions: { q: choice("Which?", many) } }, /256 options, over the limit of 255/],
    [{ questions: { q: choice("Which?", { a: null }, { catchAll: "b" }) } }, /^questions.q.catchAll is none/],
    [{ questions: { q: score("How?", ["one"]) } }, /^questions.q.levels needs at least 2/],
    [{ questions: { q: { type: "boolean", instructions: "?" } } }, /unknown type\nUse one of: "predicate"/],
    [{ questions: { q: { type: "predicate", instruction: "?" } } }, /Did you mean "instructions"\?/],
    [{ modle: "local" }, /unknown member "modle"\nDid you mean "model"\?/],
  ])("%#", async (wrong, message) => {
    const model = answering({});
    const call = decide({ input: "Hi", questions: { urgent }, model, ...wrong });
    await expect(call).rejects.toMatchObject({ name: "InvalidRequestError", message: expect.stringMatching(message) });
    expect(model.decide).not.toHaveBeenCalled();
  });
});

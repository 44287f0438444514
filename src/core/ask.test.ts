import { describe, expect, it } from "vitest";
import { predicateAnswer } from "./answers.js";
import { ask, checkingRequests, checkRequest } from "./ask.js";
import { InvalidRequestError } from "./errors.js";
import type { DecisionModel } from "./model.js";
import { modelResult } from "./results.js";

const model = (): DecisionModel =>
  checkingRequests({ id: "m", decide: async () => modelResult("m", { answers: { urgent: predicateAnswer(1) } }) });

const around = (inner: DecisionModel, change = {}): DecisionModel =>
  checkingRequests<DecisionModel>({
    id: inner.id,
    decide: (request) => inner.decide(Object.keys(change).length > 0 ? { ...request, ...change } : request),
  });

/** A request that counts how often it is checked. */
function counting() {
  const count = { checks: 0 };
  const urgent = {
    type: "predicate" as const,
    get instructions() {
      count.checks++;
      return "Is it urgent?";
    },
  };
  return { count, request: { input: "Help", questions: { urgent } } };
}

describe("a request", () => {
  it("is checked once, however many models that a program could hold it passes through", async () => {
    const [entered, held] = [counting(), counting()];
    await ask(around(around(model())), checkRequest(entered.request));
    await around(around(model())).decide(held.request);
    expect([entered.count.checks, held.count.checks]).toEqual([1, 1]);
  });

  it("is checked anew when a program changes it and asks again", async () => {
    const [held, { request }] = [model(), counting()];
    await held.decide(request);
    request.input = "";
    await expect(held.decide(request)).rejects.toThrow(InvalidRequestError);
  });

  it("is checked anew when a program's own wrapper rewrites it", async () => {
    await expect(around(model(), { input: " " }).decide(counting().request)).rejects.toThrow("input is empty");
  });
});

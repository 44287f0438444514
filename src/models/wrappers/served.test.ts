import { expect, it } from "vitest";
import { DecisionModelError } from "../../core/errors.js";
import { inputTooLong } from "../local/windows.js";
import { served } from "./served.js";

it("gives the embedded model's own refusal of a long input with advice that a caller can follow", async () => {
  const model = served({ id: "local", decide: () => Promise.reject(inputTooLong(32_000)) });
  await expect(model.decide({})).rejects.toThrow(/32,000 tokens.*\nSend the part that matters[^\n]*$/);
});

it("leaves alone an endpoint's failure that speaks of --truncate", async () => {
  const failure = new DecisionModelError("unknown flag --truncate", { kind: "server" });
  await expect(served({ id: "m", decide: () => Promise.reject(failure) }).decide({})).rejects.toBe(failure);
});

it("passes on what a model says of itself only once it is loaded", () => {
  const lazy = { id: "lazy" };
  const model = served(lazy);
  Object.assign(lazy, { info: { local: false }, limits: { options: 20 } });
  expect(model).toMatchObject({ info: { local: false }, limits: { options: 20 } });
});

it("does not tell callers which texts a file was learned from", async () => {
  const model = { id: "f", decide: async () => ({ sources: { a: { model: "f", seen: true } } }) };
  expect((await served(model).decide({})).sources).toEqual({ a: { model: "f" } });
});

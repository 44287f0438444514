import { expect, it, vi } from "vitest";
import { cascade } from "../../api/cascade.js";
import { DecisionModelError, FileError, InvalidRequestError } from "../../core/errors.js";
import { predicate } from "../../core/questions.js";
import { mapValues } from "../../core/records.js";
import { scriptedModel } from "../../entries/testing.js";
import { UnknownQuestionError } from "../learned/unknown-question.js";

/** Says yes to everything. It certifies the question `sure`, and does not know `strange` or `misspelt`. */
const learned = {
  id: "file",
  async decide(request) {
    const unknown = ["strange", "misspelt"].filter((name) => name in request.questions);
    if (unknown.length > 0)
      throw new UnknownQuestionError("not learned\nFix it.", unknown, unknown.includes("misspelt"));
    const result = await scriptedModel({ "*": 0.9 }).decide(request);
    return {
      ...result,
      sources: mapValues(result.answers, (_, name) => ({ model: "file", ...(name === "sure" && { certified: true }) })),
    };
  },
};
const asking = (...names) => ({
  input: "text",
  questions: Object.fromEntries(names.map((name) => [name, predicate(`${name}?`)])),
});
const nextModel = (script = { "*": 0.2 }) => scriptedModel(script, { id: "next" });
const outage = new DecisionModelError("it is down\nWait.", { kind: "server" });

it("keeps a certified answer without asking the next model", async () => {
  const next = nextModel();
  const { sources } = await cascade(learned, next).decide(asking("sure"));
  expect([sources, next.calls]).toEqual([{ sure: { model: "file", certified: true } }, []]);
});

it("passes on the unsure and the unknown questions in one request, and says who answered", async () => {
  const next = nextModel();
  const { answers, sources, warnings } = await cascade(learned, next).decide(asking("unsure", "sure", "strange"));
  expect(next.calls).toEqual([asking("unsure", "strange")]);
  expect(Object.entries(answers).map(([name, { probability }]) => [name, probability, sources[name].model])).toEqual([
    ["unsure", 0.2, "next"],
    ["sure", 0.9, "file"],
    ["strange", 0.2, "next"],
  ]);
  expect(warnings).toEqual([]);
});

it("warns when a question goes on because its options differ from those learned", async () => {
  expect((await cascade(learned, nextModel()).decide(asking("misspelt"))).warnings).toEqual(["not learned"]);
});

it("keeps the local answer in an audit, and shows a disagreement", async () => {
  const { answers, sources, warnings } = await cascade(learned, nextModel(), { audit: 1 }).decide(asking("sure"));
  expect(answers.sure.probability).toBe(0.9);
  expect(sources.sure).toMatchObject({ model: "file", certified: true, audit: { model: "next", agrees: false } });
  expect(warnings).toEqual(['in an audit, next disagreed with file on "sure"']);
});

it("audits the share that it is given", async () => {
  let draws = 0;
  const random = vi.spyOn(Math, "random").mockImplementation(() => (draws++ % 100) / 100);
  const next = nextModel({ "*": 0.8 });
  const model = cascade(learned, next, { audit: 0.25 });
  for (let call = 0; call < 100; call++) expect((await model.decide(asking("sure"))).warnings).toEqual([]);
  random.mockRestore();
  expect(next.calls).toHaveLength(25);
});

it("fails with the next model only when it needs its answer", async () => {
  const model = cascade(learned, nextModel(outage), { audit: 1 });
  expect((await model.decide(asking("sure"))).warnings).toEqual(["an audit by next failed: it is down"]);
  await expect(model.decide(asking("sure", "unsure"))).rejects.toBe(outage);
});

it("asks the next model when the embedder fails, but not when the file is wrong", async () => {
  const { sources, warnings } = await cascade(scriptedModel(outage), nextModel()).decide(asking("sure"));
  expect([sources.sure.model, warnings]).toEqual(["next", ["scripted failed: it is down"]]);
  await expect(cascade("missing.sayso.json", nextModel()).decide(asking("sure"))).rejects.toThrow(FileError);
});

it("passes on an input that is too long for the learned file", async () => {
  const { sources } = await cascade(scriptedModel(new InvalidRequestError("too long")), nextModel()).decide(
    asking("sure"),
  );
  expect(sources.sure.model).toBe("next");
});

it.each([-0.1, 2, Number.NaN, "0.1"])("refuses an audit of %s", (audit) => {
  expect(() => cascade(learned, nextModel(), { audit })).toThrow("Give a number from 0 to 1");
});

it("passes on what any first model is less confident of than minConfidence, or refuses", async () => {
  const [first, next] = [scriptedModel({ high: 1, even: 0.75, low: 0.6, declined: { type: "refusal" } }), nextModel()];
  const { sources } = await cascade(first, next, { minConfidence: 0.5 }).decide(
    asking("high", "low", "even", "declined"),
  );
  expect(Object.values(sources).map(({ model }) => model)).toEqual(["scripted", "next", "scripted", "next"]);
  expect(next.calls).toEqual([asking("low", "declined")]);
});

it("does not pay the next model for the first one's wrong key", async () => {
  const [first, next] = [scriptedModel(new DecisionModelError("no key", { kind: "auth" })), nextModel()];
  await expect(cascade(first, next, { minConfidence: 0.5 }).decide(asking("a"))).rejects.toThrow("no key");
  expect(next.calls).toEqual([]);
});

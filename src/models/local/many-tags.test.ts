import { afterAll, expect, it } from "vitest";
import { predicate, tags } from "../../core/questions.js";
import { localModel } from "./index.js";

const NAMES = ["price", "crashes", "delivery", "login", "design", "privacy", "packaging", "refunds", "ads", "other"];
const topics = tags("What is the feedback about?", NAMES);

const model = localModel();
afterAll(() => model.close());

it.each([
  ["I can't log in, and there are too many ads.", ["login", "ads"]],
  ["The delivery was a week late.", ["delivery"]],
  ["Love it!", []],
])("gives %j those of many tags that it is about", async (input, expected) => {
  const { answers } = await model.decide({ input, questions: { topics, kind: predicate("Is it a complaint?") } });
  expect(answers).toMatchObject({ topics: { type: "tags", tags: expected }, kind: { type: "predicate" } });
  expect(Object.keys(answers.topics.probabilities)).toEqual(NAMES);
});

it("is unsure of each of many tags in a language that it cannot read", async () => {
  const input = "Die Lieferung ist leider eine ganze Woche zu spät gekommen, und niemand hat mir Bescheid gesagt.";
  const { answers, warnings } = await model.decide({ input, questions: { topics } });
  expect(warnings.join()).toContain("another language");
  for (const p of Object.values(answers.topics.probabilities)) expect(Math.abs(p - 0.5)).toBeLessThanOrEqual(0.05);
});

import { expect, it } from "vitest";
import { decide, predicate } from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { servedModels } from "./served-models.js";

it.each(["pick", "forTools"])("passes on what is under minConfidence, in the model of %s()", async (way) => {
  const model = scriptedModel({ sure: 0.99, unsure: 0.6 }, { id: "small" });
  const models = servedModels({ model, fallback: scriptedModel({ unsure: 1 }, { id: "big" }), minConfidence: 0.8 });
  const questions = { sure: predicate("Is it?"), unsure: predicate("Is it not?") };
  const { sources } = await decide({ input: "text", questions, model: await models[way]() });
  expect([sources.sure.model, sources.unsure.model]).toEqual(["small", "big"]);
});

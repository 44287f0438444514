import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { scratchFolder } from "../../test/run.js";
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

it("shares one model among the requests of a moment, and never serves a setting from before a request", async () => {
  const home = scratchFolder();
  vi.stubEnv("SAYSO_HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const set = (model) => writeFileSync(join(home, "config.jsonc"), JSON.stringify({ model }));
  const { pick } = servedModels({});
  set("openai/one");
  const early = pick();
  set("openai/two");
  const late = await pick();
  expect([late.id, late === (await early)]).toEqual(["openai/two", true]);
  set("openai/six");
  expect((await pick()).id).toBe("openai/six");
});

import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { choice } from "../../core/questions.js";
import { comparerOf, likenessesOf, withExamples } from "./examples.js";
import { localModel } from "./index.js";
import { ENTAILMENT } from "./recipes.js";

const examples = {
  amber: ["My parcel has not arrived", "Where is my order?", "The delivery is late"],
  indigo: ["I cannot log in", "I forgot my password", "My account is locked"],
};
const TOPICS = ["weather", "music", "cooking", "sport", "taxes", "gardening", "films", "chess"];

const model = localModel();
afterAll(() => model.close());

async function answered(input, options, given, asked = model) {
  const questions = { desk: choice("Which desk takes this?", options, { examples: given }) };
  const { answers, warnings } = await asked.decide({ input, questions });
  return { ...answers.desk, warnings };
}

describe.each([
  ["few", []],
  ["many", TOPICS],
])("among %s options", (_, more) => {
  const closed = ["amber", "indigo", ...more];
  const open = [...closed, "other"];

  it.each([[closed], [open]])("picks by example where the names say nothing (%#)", async (options) => {
    expect(await answered("The courier never came with my parcel", options, examples)).toMatchObject({
      choice: "amber",
      warnings: [],
    });
    expect((await answered({ body: "My password no longer works" }, options, examples)).choice).toBe("indigo");
  });

  it("leaves a text like no example to the catch-all", async () => {
    expect((await answered("How far away is the moon?", open, examples)).choice).toBe("other");
  });

  it("still picks an option that has no examples", async () => {
    expect((await answered("Please refund my money", [...open, "refunds"], examples)).choice).toBe("refunds");
  });

  it("follows the catch-all's own examples", async () => {
    const input = "Where can I order a parcel of land?";
    const [bare, shown] = [
      await answered(input, open, examples),
      await answered(input, open, { ...examples, other: ["Can I order a parcel of land?"] }),
    ];
    expect(shown.choice).toBe("other");
    expect(shown.probabilities.other).toBeGreaterThan(bare.probabilities.other);
  });
});

it("answers alike whatever the examples' order, and with empty lists as with none", async () => {
  const ask = (given) => answered("Where is my parcel?", ["amber", "indigo"], given);
  const reordered = { indigo: examples.indigo.toReversed(), amber: [...examples.amber, ...examples.amber] };
  expect(await ask(reordered)).toEqual(await ask(examples));
  expect(await ask({ amber: [] })).toEqual(await ask(undefined));
});

it("counts examples in the entailment recipe too", async () => {
  const entailment = localModel({ recipe: ENTAILMENT });
  for (const [input, expected] of [
    ["My parcel is late", "amber"],
    ["My password no longer works", "indigo"],
  ]) {
    expect((await answered(input, ["indigo", "amber"], examples, entailment)).choice).toBe(expected);
  }
});

it("embeds an example or a name once, whichever question it comes in", async () => {
  const embedded = [];
  const vector = Float32Array.of(1, 0);
  const compare = comparerOf(async (text) => embedded.push(text) && vector);
  const questions = ["Which?", "What?"].map((asked) => choice(asked, ["amber", "indigo"], { examples }));
  await Promise.all(questions.map((question) => compare(question, async () => [vector])));
  expect(embedded.sort()).toEqual(Object.entries(examples).flat(2).sort());
});

it("gives many copies of an example little more of a vote than one, and an example of another option none", () => {
  const [text, apart] = [Float32Array.of(1, 0), Float32Array.of(0, 1)];
  const votes = (copies) =>
    likenessesOf([text], [{ examples: Array(copies).fill(text) }, { examples: [apart] }]).map(({ vote }) => vote);
  expect(votes(1)).toEqual([expect.closeTo(1 / 1.3), 0]);
  expect(votes(20)).toEqual([expect.closeTo(20 / 20.3), 0]);
});

it("never counts it against an option that a text is nearer to its examples", () => {
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  const sizes = [fc.integer({ min: 2, max: 20 }), fc.integer({ min: 1, max: 100 })];
  const nearerIsLikelier = fc.property(...sizes, share, share, share, (options, count, tightness, a, b) => {
    const logitAt = (near) =>
      withExamples(Array(options + 1).fill(0), [
        undefined,
        { count, tightness, vote: near, worded: 0, central: near },
      ])[1];
    expect(logitAt(Math.max(a, b))).toBeGreaterThanOrEqual(logitAt(Math.min(a, b)) - 1e-9);
  });
  fc.assert(nearerIsLikelier, { seed: 1 });
});

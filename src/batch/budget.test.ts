import { expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { script } from "../../test/run.js";
import { scriptedModel } from "../entries/testing.js";
import { answersTo, numberIn, openDesk, rightRows, tickets } from "./fixtures/desk.js";

/** A desk whose endpoint counts 1,000 input tokens a request, which `PRICE` makes a dollar. A row holds under $3. */
async function paidDesk(rows) {
  const model = {
    id: "m",
    async decide(request) {
      desk.asked.push(request.input);
      return {
        ...(await scriptedModel(answersTo, { id: "m" }).decide(request)),
        usage: { inputTokens: 1000, outputTokens: 0 },
      };
    },
  };
  const desk = await openDesk(tickets(rows), { model, script: undefined, latencyMs: 20 });
  return desk;
}
const PRICE = ["--price", "1000,0"];

it("stops a batch within its budget, counts earlier runs, and goes on without asking twice", async () => {
  const desk = await paidDesk(30);
  const stopped = { code: 1, stderr: expect.stringMatching(/18 texts are kept.*\$20.00 is met.*Raise --max-cost/s) };
  expect(await desk.run("--max-cost", "20", ...PRICE)).toMatchObject(stopped);
  expect(await desk.run("--max-cost", "20", ...PRICE)).toMatchObject(stopped);
  expect([desk.asked.length, desk.has("answered.csv")]).toEqual([18, false]);
  expect(await desk.run("--max-cost", "40", ...PRICE)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("$30.00"),
  });
  expect([desk.asked.length, desk.answeredRows()]).toEqual([30, rightRows(30)]);
});

it.each([
  [["--max-cost", "2"], 1, /price of .* is not known.*Add --price/s],
  [["--max-cost", "2", "--price", "0.15"], 2, /input and a million output/],
  [["--max-cost", "2", "--redis", "redis://127.0.0.1:1"], 2, /cannot be used with/],
  [["--min-confidence", "0.8"], 2, /Name one with --fallback/],
])("asks nothing with %j", async (flags, code, message) => {
  const desk = await openDesk();
  expect(await desk.run(...flags)).toMatchObject({ code, stderr: expect.stringMatching(message) });
  expect([desk.asked, desk.files()]).toEqual([[], ["tickets.csv", "triage.json"]]);
});

it("holds `ask` to a budget at the list price", async () => {
  const desk = await openDesk();
  desk.configure({ model: "jev-latest" });
  const ask = (cost) => desk.sayso(["ask", "--questions", "triage.json", "--text", "ticket 1", "--max-cost", cost]);
  expect([(await ask("0.00001")).code, desk.asked.length, (await ask("0.01")).code]).toEqual([1, 0, 0]);
});

it("resumes a cascade of two hosted models, but not with another --min-confidence", async () => {
  let isSpent = true;
  const desk = await openDesk(tickets(4), {
    respond: ({ body }) => (isSpent && numberIn(body.input) === 1 ? { status: 402 } : undefined),
  });
  desk.configure({ provider: "openai" });
  const run = (least) => desk.run("--fallback", "openai/big", "--min-confidence", least, "--concurrency", "1");
  expect((await run("0.7")).code).toBe(1);
  isSpent = false;
  expect(await run("0.5")).toMatchObject({ code: 2, stderr: expect.stringContaining("the model has changed") });
  expect((await run("0.7")).code).toBe(0);
  expect(desk.records().map(({ model }) => model)).toEqual(["big + m", "m", "big + m", "m"]);
});

it("runs the example of the page on cost", async () => {
  const desk = await openDesk(undefined, { script: { "*": "refund" } });
  desk.configure({ provider: "typesafe", endpoint: desk.fake.endpoints.systemone });
  expect(
    await script(docExample("docs/reference/wrappers.md", "withCache(withBudget"), { env: desk.env }),
  ).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^(refund|other) (local|jev)/),
  });
});

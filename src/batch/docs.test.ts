import { expect, it } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { openDesk, rightRows } from "./fixtures/desk.js";

it("runs the examples in the docs", async () => {
  const desk = await openDesk();
  desk.write("triage.json", docExample("docs/reference/batch.md", '"instructions"'));
  const results = [];
  for (const line of docExample("docs/reference/batch.md", "--dry-run").trim().split("\n")) {
    results.push(await desk.sayso(line.split(" ").slice(1)));
  }
  expect(results).toMatchObject([
    { code: 0, stdout: expect.stringMatching(/^6 rows, 6 different texts.*"input": "ticket 0"/s) },
    { code: 0, stdout: expect.stringMatching(/^id,body,urgent.*\n(\d,ticket.*\n){3}$/) },
    { code: 0, stdout: expect.stringContaining("6 answered") },
  ]);
  expect(desk.answeredRows()).toEqual(rightRows(6));
});

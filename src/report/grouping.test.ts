import { expect, it } from "vitest";
import { dayOf } from "./dates.js";
import { ColumnSurvey } from "./grouping.js";

function grouped(values) {
  const rows = values.map((value) => ({ columns: ["by"], cells: [value] }));
  const survey = new ColumnSurvey("by");
  for (const row of rows) survey.add(row);
  const { names, groupOf, ...rest } = survey.grouping();
  const counts = names.map((name, at) => [name, rows.filter((row) => groupOf(row) === at).length]);
  return { ...rest, counts: counts.filter(([, count]) => count > 0).join(" ") };
}
const days = (count, step = 1) =>
  Array.from({ length: count }, (_, n) => new Date(Date.UTC(2026, 2, 2 + n * step)).toISOString());

it("puts the commonest values first, numbers in their order, and empty cells last", () => {
  expect(grouped(["plus", "", "free", " free ", null]).counts).toBe("free,2 plus,1 (empty),2");
  expect(grouped([10, 9, 10, "2"]).counts).toBe("2,1 9,1 10,2");
});

it("counts a common value exactly, though it comes after 20,000 that are all different", () => {
  const ids = Array.from({ length: 20_000 }, (_, n) => `customer ${n}`);
  expect(grouped([...ids, ...Array(500).fill("acme")]).counts).toBe("acme,500 (all others),20000");
});

it.each([
  [days(2), "day", /^2026-03-02,1 2026-03-03,1$/],
  [[...days(21), "n/a"], "week", /^Week of 2026-03-02,7 Week of 2026-03-09,7 Week of 2026-03-16,7 \(all others\),1$/],
  [days(300).reverse(), "month", /^2026-03,30 2026-04,30 /],
  [days(100, 10), "quarter", /^2026 Q1,3 2026 Q2,10 /],
  [days(20, 366), "year", /^2030,1 .* 2045,1 \(all others\),4$/],
])("puts dates in the shortest periods of which there are few: %#", (values, period, counts) => {
  expect(grouped(values)).toMatchObject({ period, counts: expect.stringMatching(counts) });
});

it.each([
  "2026-03-04T23:59:00-08:00",
  "2026/3/4 10:00",
  "4.3.2026",
  "04/Mar/26 3:15 PM",
  "Wed, 4 Mar 2026 10:00:00 +0100",
  "March 4, 2026",
  "3/4/26 10:00",
])("reads the day of %s as it is written", (text) => {
  expect(dayOf(text, "monthFirst")).toBe("2026-03-04");
});

it("takes no version, word or impossible day for a date", () => {
  for (const text of ["1.2.10", "2026-02-30", "2026-09-31", "Seats 5 20", "2026"])
    expect(dayOf(text, "dayFirst")).toBeUndefined();
});

it("lets the column say whether the day comes first, and does not guess", () => {
  expect(grouped(["3/4/2026", "13/4/2026"]).counts).toBe("2026-04-03,1 2026-04-13,1");
  expect(grouped(["3/4/2026", "3/14/2026"]).counts).toBe("2026-03-04,1 2026-03-14,1");
  expect(grouped(["3/4/2026", "3/5/2026"])).toMatchObject({ isAmbiguous: true, counts: "3/4/2026,1 3/5/2026,1" });
});

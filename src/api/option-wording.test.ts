import { expect, it } from "vitest";
import { inOptions } from "./option-wording.js";
import { SWITCH, TABLE_RULES, TEXT } from "./table-options.js";

const rules = { ...TABLE_RULES, out: TEXT, overwrite: SWITCH, questions: TEXT };

it.each([
  ["Name another --out, or add --overwrite.", "Name another `out`, or add `overwrite: true`."],
  ["Add --header-rows 2 if it is.", "Add `headerRows: 2` if it is."],
  ["Give --questions FILE, or --price IN,OUT: both.", "Give `questions`, or `price: [IN, OUT]`: both."],
])("rewords %j", (message, wanted) => {
  expect(inOptions(message, rules)).toBe(wanted);
});

it.each([
  'line 3 starts with "use \\" --out here"',
  "Run `sayso batch --out a.csv`.",
  "Start one with: sayso worker --model local",
  "cannot read --out.csv, or a--out, or --out/a",
  "with truncate: true, or --truncate.",
  "Leave out --constructor or --external:sayso.",
])("leaves %j as it is", (message) => {
  expect(inOptions(message, rules)).toBe(message);
});

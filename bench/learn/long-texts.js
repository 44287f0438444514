// node bench/learn/long-texts.js FOLDER [SENTENCES…]
// Ends every other long text with a request for a refund, and counts the ones that are found and the false yeses.
import { join } from "node:path";
import { decide, predicate } from "sayso";
import { learn } from "sayso/learn";
import { openSet, scratch } from "./sets.js";

const [folder, ...lengths] = process.argv.slice(2);
const TEXTS = 24;
const questions = { refund: predicate("Does the customer want a refund?") };
const out = join(scratch, "long.sayso.json");

/** Hands out a set's rows as sentences, each once, so that none is both learned and asked. */
function sentencesOf(set, wanted) {
  const rows = openSet(folder, set).training.filter(({ input, label }) => wanted(`${label} ${input}`));
  return (count) => rows.splice(0, count).map(({ input }) => `${input.replace(/[.?!\s]+/g, " ").trim()}.`);
}

const refunds = sentencesOf("banking77", (row) => /^\S*refund/i.test(row));
const banking = sentencesOf("banking77", (row) => !/refund|cancel|revert|twice|money back/i.test(row));
const chat = sentencesOf("clinc150", (row) => !/refund|bill|pay|card|account|order|credit|trans|bank/i.test(row));

const rowsOf = (count, filler, length) =>
  Array.from({ length: count }, (_, index) => {
    const label = index % 2 === 1;
    return { input: [...filler(length - 1), ...(label ? refunds : filler)(1)].join(" "), label };
  });

for (const [name, filler, length] of [
  ["100 short rows, among banking sentences", banking, 1],
  ["100 long rows, among small talk", chat, 30],
]) {
  await learn({ rows: rowsOf(100, filler, length), questions, out, reader: false });
  for (const sentences of lengths.length > 0 ? lengths.map(Number) : [30, 120]) {
    const yeses = { true: 0, false: 0 };
    for (const { input, label } of rowsOf(TEXTS, filler, sentences)) {
      if ((await decide({ input, questions, model: out })).answers.refund.probability >= 0.5) yeses[label]++;
    }
    console.log(`${name}, ${sentences} sentences: ${yeses.true} found and ${yeses.false} false, of ${TEXTS / 2} each`);
  }
}

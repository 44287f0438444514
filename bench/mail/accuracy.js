// node bench/mail/accuracy.js FOLDER [EMBEDDED_ROWS] [LEARNED_ROWS]
// Accuracy on labelled messages, clean and as mail programs wrap them, above an earlier mail with another label.
import { join } from "node:path";
import { decide } from "sayso";
import { learn } from "sayso/learn";
import { report } from "../harness.js";
import { inFlight, openSet, scratch } from "../learn/sets.js";
import { WRAPPERS } from "./wrappers.js";

const [folder, embeddedRows = 70, learnedRows = 300] = process.argv.slice(2);
const SETS = ["banking77", "shop-support", "sms-spam"];
const TRAINING_ROWS = 500;
const wrappers = Object.values(WRAPPERS);

const wrapped = (rows, others) =>
  rows.map(({ input, label }, index) => {
    const earlier = others.slice((index * 7) % (others.length >> 1)).find((other) => other.label !== label);
    return { input: wrappers[index % wrappers.length](input, earlier.input), label };
  });

async function rightOf(rows, questions, model) {
  const verdicts = await inFlight(rows, 8, async ({ input, label }) => {
    const { answer } = (await decide({ input, questions, model })).answers;
    return (answer.choice ?? answer.probability >= 0.5) === label;
  });
  return verdicts.filter(Boolean).length;
}

for (const [kind, count] of Object.entries({ embedded: Number(embeddedRows), learned: Number(learnedRows) })) {
  const total = { clean: 0, mail: 0, rows: 0 };
  for (const name of count > 0 ? SETS : []) {
    const { questions, training, evaluation } = openSet(folder, name);
    const model = kind === "embedded" ? "local" : join(scratch, `${name}.sayso.json`);
    if (kind === "learned")
      await learn({ rows: training.slice(0, TRAINING_ROWS), questions, out: model, reader: false });
    const rows = evaluation.slice(0, count);
    const [clean, mail] = [
      await rightOf(rows, questions, model),
      await rightOf(wrapped(rows, training), questions, model),
    ];
    console.log(`${kind}, ${name}: ${clean} right when clean and ${mail} as mail, of ${rows.length}`);
    Object.assign(total, { clean: total.clean + clean, mail: total.mail + mail, rows: total.rows + rows.length });
  }
  if (count > 0) report(`${kind}: points lost as mail`, (100 * (total.clean - total.mail)) / total.rows, { atMost: 2 });
}

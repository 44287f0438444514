// node bench/learn/run.js FOLDER [--only learning | --only answering --model FILE]
// Learns banking77 and answers from it, against the bare ONNX pass. Run `sayso pull` first.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { decide } from "sayso";
import { learn } from "sayso/learn";
import { race, report, timed } from "../harness.js";
import { openBareOnnx } from "./bare-onnx.js";
import { inFlight, openSet, scratch } from "./sets.js";

const options = { only: { type: "string" }, model: { type: "string" } };
const { positionals, values: flags } = parseArgs({ options, allowPositionals: true });
const { questions, training, evaluation } = openSet(positionals[0], "banking77");
const model = flags.model ?? join(scratch, "banking77.sayso.json");
const barePass = await openBareOnnx();
const textsOf = (rows) => rows.map(({ input }) => input);
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

if (flags.only !== "answering") {
  // The rows are shuffled, so a quarter of them stands for all.
  const embedding = 4 * (await timed(barePass(textsOf(training.slice(0, training.length / 4)), 32)));
  const learning = await timed(() => learn({ rows: training, questions, out: model }));
  report(
    `learning ${training.length} rows, against embedding them`,
    learning / embedding,
    { atMost: 3 },
    `${seconds(learning)} and ${seconds(embedding)}`,
  );
}
if (flags.only === "learning") process.exit();

const answer = ({ input }) => decide({ input, questions, model });
await inFlight(evaluation.slice(0, 200), 200, answer);
for (const [how, rows, calls, batch] of [
  ["all at once", evaluation, evaluation.length, 32],
  ["one at a time", evaluation.slice(0, 300), 1, 1],
]) {
  const { ours, bare } = await race(
    { ours: () => inFlight(rows, calls, answer), bare: barePass(textsOf(rows), batch) },
    3,
  );
  const each = (ms) => `${(ms / rows.length).toFixed(2)} ms`;
  report(
    `answering ${rows.length} rows ${how}, against the bare pass`,
    ours / bare,
    { atMost: 1.2 },
    `${each(ours)} and ${each(bare)} a row`,
  );
}

// node bench/learn/run.js FOLDER [FILE.sayso.json]
// Learns banking77 and answers from it, against the bare ONNX pass. Given a file, it only answers. Run `sayso pull` first.
import { join } from "node:path";
import { decide } from "sayso";
import { learn } from "sayso/learn";
import { race, report, timed } from "../harness.js";
import { openBareOnnx } from "./bare-onnx.js";
import { inFlight, openSet, scratch } from "./sets.js";

const [folder, given] = process.argv.slice(2);
const { questions, training, evaluation } = openSet(folder, "banking77");
const model = given ?? join(scratch, "banking77.sayso.json");
const barePass = await openBareOnnx();
const textsOf = (rows) => rows.map(({ input }) => input);
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

if (!given) {
  const embedding = await timed(barePass(textsOf(training), 32));
  const learning = await timed(() => learn({ rows: training, questions, out: model }));
  report(
    `learning ${training.length} rows, against embedding them`,
    learning / embedding,
    { atMost: 3 },
    `${seconds(learning)} and ${seconds(embedding)}`,
  );
}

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

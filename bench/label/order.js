// node bench/label/order.js FOLDER [SET...] [--tuning]
// A set's own labels stand in for the person. Each seed shuffles its training rows into a file, labels 400 of them in
// the order of `sayso label`, its random share included, and learns from those; and the same for 600 at random.
// Both are measured on the set's other rows. With --tuning, a fifth of the training rows takes their place.
import { parseArgs } from "node:util";
import { loadSource } from "../../training/load-source.js";
import { report } from "../harness.js";
import { inFlight, openSet } from "../learn/sets.js";

const source = await loadSource(new URL("source.ts", import.meta.url));
const { Order, Pool, learnFile, modelOfFile, readLearnedFile, seededRandom, shuffled } = source;
const { values, positionals } = parseArgs({ options: { tuning: { type: "boolean" } }, allowPositionals: true });
const [folder, ...names] = positionals;
const embedder = source.rememberingEmbedder(source.embedder("english"));

const [CHOSEN, RANDOM] = [400, 600];
const SEEDS = [1, 2, 3, 4, 5];
/** The product plans again after every label, as soon as it can. This is a person who is far quicker than it. */
const LABELS_A_PLAN = 20;

async function inOrder(rows, questions, count, seed) {
  const pool = new Pool();
  for (const [line, { input }] of rows.entries()) {
    pool.add({ key: `${seed} ${input}`, input, line, characters: input.length, labels: new Map() });
  }
  pool.close();
  const order = new Order(pool, questions, { embed: embedder.embed, pause() {} });
  while (await order.embedMore());
  const labelled = [];
  while (labelled.length < count) {
    if (labelled.length % LABELS_A_PLAN === 0) await order.replan();
    const { row, random } = order.next(false, new Set());
    row.labels.set("answer", { value: rows[row.line].label, random });
    labelled.push({ ...rows[row.line], random });
  }
  return labelled;
}

async function accuracyOf(rows, questions, evaluation) {
  const { file } = await learnFile({ rows, questions }, { embedder });
  const model = modelOfFile(readLearnedFile(file, "bench.sayso.json"), embedder);
  const isRight = async ({ input, label }) =>
    (await model.decide({ input, questions })).answers.answer.choice === label;
  return (await inFlight(evaluation, 256, isRight)).filter(Boolean).length / evaluation.length;
}

const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
const listed = (numbers) => `${mean(numbers).toFixed(4)} (${numbers.map((number) => number.toFixed(3)).join(" ")})`;

for (const name of names.length > 0 ? names : ["shop-support", "banking77"]) {
  const { questions, training, evaluation } = openSet(folder, name);
  const [chosen, same, more] = [[], [], []];
  let counts;
  for (const seed of SEEDS) {
    const rows = shuffled(training, seededRandom(seed));
    const measured = values.tuning ? rows.splice(0, Math.floor(rows.length / 5)) : evaluation;
    // Where tuning leaves fewer rows than 600, both counts shrink alike.
    const scale = values.tuning ? Math.min(1, rows.length / RANDOM) : 1;
    counts = [Math.round(CHOSEN * scale), Math.min(RANDOM, rows.length)];
    chosen.push(await accuracyOf(await inOrder(rows, questions, counts[0], seed), questions, measured));
    same.push(await accuracyOf(rows.slice(0, counts[0]), questions, measured));
    more.push(await accuracyOf(rows.slice(0, counts[1]), questions, measured));
  }
  const [few, many] = counts;
  const detail = `${few} in order ${listed(chosen)}; ${many} at random ${listed(more)}; ${few} at random ${listed(same)}`;
  report(
    `${name}, accuracy of ${few} in order to ${many} at random`,
    mean(chosen) / mean(more),
    { atLeast: 1 },
    detail,
  );
}
embedder.close();

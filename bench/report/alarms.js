// node bench/report/alarms.js FOLDER [RUNS]
// How often a report says that something changed: when nothing did, and when a fifth of the rows are of a new topic.
// The test's constants were chosen on the even topics of banking77, review-sentiment and examples/learn, none used here.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { report, root } from "../harness.js";
import { openSet } from "../learn/sets.js";

const [folder, runs = 200] = process.argv.slice(2);
const MONTH = 400;

// Each set is embedded once, so this needs parts that the package does not export.
const outfile = join(root, "dist/bench-report.js");
const entryPoints = [join(root, "src/report/fixtures/months.ts")];
await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
const { embedder, hasMoved, looksDifferent, seededRandom, shuffled } = await import(pathToFileURL(outfile));
rmSync(outfile);

async function embedded(name, keeps = () => true, most = Number.POSITIVE_INFINITY) {
  const { training, evaluation } = openSet(folder, name);
  const topics = [...new Set(training.map(({ label }) => label))].sort().filter((topic, at) => keeps(at, topic));
  const distinct = new Map([...evaluation, ...training].map((row) => [row.input.toLowerCase(), row]));
  const rows = [...distinct.values()].filter(({ label }) => topics.includes(label)).slice(0, most);
  const embeddings = await embedder("english").embed(rows.map(({ input }) => input));
  return rows.map(({ input, label }, at) => ({ text: input, label, embedding: embeddings[at] }));
}

function rate(happens) {
  const seeds = Array.from({ length: runs }, (_, seed) => seededRandom(seed + 1));
  return seeds.filter(happens).length / runs;
}

function falseAlarms(name, rows) {
  const alarms = rate((random) => {
    const file = shuffled(rows, random).slice(0, 2 * MONTH);
    const [one, other] = [file.slice(0, file.length / 2), file.slice(file.length / 2)];
    return hasMoved(one, other) || looksDifferent(one, other);
  });
  report(`${name}, % of two halves with an alarm`, 100 * alarms, { atMost: 5 });
}

function newTopics(name, rows, topics, labelled) {
  const all = [...new Set(rows.map(({ label }) => label))];
  const common = all.filter((topic) => rows.filter(({ label }) => label === topic).length >= MONTH / 5);
  const noticed = rate((random) => {
    const [fresh, ...known] = shuffled(common, random).slice(0, topics + 1);
    const mixed = shuffled(rows, random);
    const usual = mixed.filter(({ label }) => known.includes(label));
    const news = mixed.filter(({ label }) => label === fresh).slice(0, MONTH / 5);
    return looksDifferent(usual.slice(0, labelled), [...usual.slice(labelled, labelled + 0.8 * MONTH), ...news]);
  });
  report(`${name}, ${labelled} labels of ${topics} topics, % of new topics noticed`, 100 * noticed, { atLeast: 90 });
}

const topical = { banking77: (at) => at % 2 === 1, clinc150: (at, topic) => at % 4 === 0 && topic !== "oos" };
for (const [name, keeps] of Object.entries(topical)) {
  const rows = await embedded(name, keeps);
  falseAlarms(name, rows);
  for (const [topics, labelled] of [
    [5, 100],
    [10, 300],
    [30, 300],
    [30, 1000],
  ])
    newTopics(name, rows, topics, labelled);
}
falseAlarms("sms-spam", await embedded("sms-spam", undefined, 1000));
embedder("english").close();

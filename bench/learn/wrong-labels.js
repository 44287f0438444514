// node bench/learn/wrong-labels.js FOLDER
// Gives one in twenty rows of each evaluation file another label at random, and counts how many of them `learn` disputes.
import { learn } from "sayso/learn";
import { openSet } from "./sets.js";

const [SETS, ROWS, FLIPPED] = [["banking77", "clinc150", "sms-spam"], 1000, 0.05];

let state = 1;
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

for (const set of SETS) {
  const { questions, evaluation } = openSet(process.argv[2], set);
  const sample = evaluation.filter(() => random() < ROWS / evaluation.length);
  const labels = [...new Set(sample.map(({ label }) => label))];
  const rows = sample.map(({ input, label }) => {
    const others = labels.filter((other) => other !== label);
    return { input, label: random() < FLIPPED ? others[Math.floor(random() * others.length)] : label };
  });
  const { disputed } = (await learn({ rows, questions, reader: false })).reports.answer;
  const isFlipped = (index) => rows[index].label !== sample[index].label;
  const found = disputed.filter(({ row }) => isFlipped(row - 1));
  const restored = found.filter(({ row, suggested }) => suggested === sample[row - 1].label);
  console.log(
    `${set}: ${rows.length} rows, ${[...rows.keys()].filter(isFlipped).length} flipped; ${disputed.length} listed,`,
    `${found.length} of them flipped, ${restored.length} with the original label suggested`,
  );
}

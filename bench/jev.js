// Jev's answers to some rows of the public sets were published. They are compared with, and never learned from.
import { loadSource } from "../training/load-source.js";

const { markOf } = await loadSource(new URL("../src/stats/marks.ts", import.meta.url));
const { metricsOf } = await loadSource(new URL("../src/stats/metrics.ts", import.meta.url));

/** Of a choice, only the probability of Jev's own answer is known, which is all that a mark needs. */
function jevsMark({ recorded: { jev }, label }) {
  const answer = jev.choice ? { type: "choice", ...jev } : { type: "predicate", ...jev };
  return markOf({ answer, label });
}

/** Prints ours beside Jev's, on the rows that have its answer. `markOfRow` gives our mark for a row. */
export async function compareWithJev(rows, markOfRow) {
  const shared = rows.filter(({ recorded }) => recorded?.jev);
  if (shared.length === 0) return;
  const [ours, jevs] = [await Promise.all(shared.map(markOfRow)), shared.map(jevsMark)]
    .map(metricsOf)
    .map(({ accuracy, ece }) => `${accuracy.toFixed(3)} (calibration error ${ece.toFixed(3)})`);
  console.log(`  on the ${shared.length} rows that Jev answered: ${ours} against its ${jevs}`);
}

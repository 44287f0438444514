// How often a certified bound is broken, and how much of the best threshold's coverage it keeps, on synthetic models
// whose true error is known. The seeds are fixed, so every machine prints the same.
import { loadSource } from "../../training/load-source.js";
import { report } from "../harness.js";

const { USEFUL, TREACHEROUS, SLOW, runs, RUNS } = await loadSource(
  new URL("../../src/stats/fixtures/synthetic.ts", import.meta.url),
);

for (const [name, model] of Object.entries({ ...USEFUL, ...TREACHEROUS, ...SLOW })) {
  const [few, some, many] = [100, 500, 2000].map((rows) => runs(model, rows, 0.05));
  const broken = [few, some, many].map((all) => all.filter(({ error }) => error > 0.05).length);
  report(
    `${name}: bounds broken in ${RUNS}`,
    Math.max(...broken),
    { atMost: 16 },
    `${broken.join(", ")} with 100, 500 and 2,000 labels`,
  );
  if (Object.hasOwn(TREACHEROUS, name)) continue;
  const coverage = many.reduce((sum, run) => sum + run.coverage, 0) / RUNS;
  report(`${name}: share of the best coverage`, coverage / model.bestCoverage(0.05), { atLeast: 0.8 });
}

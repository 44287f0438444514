import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { judgeStop } from "../../src/api/nudge.ts";
import { stopTable } from "../../src/cli/render/stop-table.ts";
import { featuresOf, isWordFeature } from "../../src/models/stop-judge/features.ts";
import { stopJudge } from "../../src/models/stop-judge/model.ts";
import { reportOn } from "../../src/nudge/evaluate.ts";
import { readStops } from "../../src/nudge/labelled-stops.ts";
import { stopInput } from "../../src/nudge/policy.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { fitStopJudge, ownerOf } from "./fit.ts";
import { writtenStops } from "./written-stops.js";

const withFeatures = (stops) =>
  Promise.all(stops.map(async (stop) => ({ ...stop, features: featuresOf(await stopInput(stop)) })));

/** Two in three written cases lose their words, or the fit would learn their few phrasings, and lean less on the cues. */
const withFewerWords = (stop, index) =>
  index % 3 === 0 ? stop : { ...stop, features: new Map([...stop.features].filter(([name]) => !isWordFeature(name))) };

async function realStops(folder) {
  const stops = [];
  for (const name of ["natural", "dev", "train"]) {
    const file = await readStops(join(folder, `${name}.jsonl`));
    stops.push(...file.stops.map((stop) => ({ ...stop, natural: name === "natural" })));
  }
  return stops;
}

/** Each owner's stops go through `judgeStop`, on a judge whose weights, cost and threshold never saw them. */
async function leaveOneOwnerOut(real, written) {
  const judged = [];
  for (const owner of new Set(real.map(ownerOf))) {
    console.error(`leaving out ${owner}`);
    const model = stopJudge(await fitStopJudge([...real.filter((stop) => ownerOf(stop) !== owner), ...written]));
    for (const stop of real.filter((stop) => ownerOf(stop) === owner)) {
      judged.push({ ...stop, verdict: await judgeStop({ request: stop.request, reply: stop.reply }, { model }) });
    }
  }
  return stopTable([
    ["all", reportOn(judged)],
    ["natural.jsonl", reportOn(judged.filter((stop) => stop.natural))],
  ]);
}

/** One feature a line, so that a new fit reads as a diff. */
const serialised = (weights) => `${JSON.stringify(weights).replaceAll("],", "],\n")}\n`;

export async function main({ data, out, report }) {
  const real = await withFeatures(await realStops(data));
  const written = (await withFeatures(writtenStops(seededRandom(1)))).map(withFewerWords);
  if (report) return console.log(await leaveOneOwnerOut(real, written));
  writeFileSync(out, serialised(await fitStopJudge([...real, ...written])));
  console.log(`fitted ${out} on ${real.length} real and ${written.length} model-written stops`);
}

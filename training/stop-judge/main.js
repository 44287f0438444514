import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { featuresOf, isWordFeature } from "../../src/models/stop-judge/features.ts";
import { plain, spokenWords } from "../../src/models/stop-judge/prose.ts";
import { stopInput } from "../../src/nudge/policy.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { fitStopJudge, ownerOf } from "./fit.ts";
import { report } from "./report.js";
import { writtenStops } from "./written-stops.js";

const linesOf = (path) => readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);

async function prepared(stop) {
  const input = await stopInput(stop);
  return { ...stop, features: featuresOf(input), words: spokenWords(plain(`${input.request}\n${input.reply}`)) };
}

/** Two in three cases from templates lose their words, or the fit would learn their few phrasings, and lean less on the cues. */
const withFewerWords = (stop, index) =>
  index % 3 === 0 ? stop : { ...stop, features: new Map([...stop.features].filter(([name]) => !isWordFeature(name))) };

/** One feature a line, so that a new fit reads as a diff. */
const serialised = (weights) => `${JSON.stringify(weights).replaceAll("],", "],\n")}\n`;

export async function main({ data, cases, out, ...flags }) {
  const real = ["natural", "dev", "train"].flatMap((name) =>
    linesOf(join(data, `${name}.jsonl`)).map((stop) => ({ ...stop, natural: name === "natural" })),
  );
  const stops = [...real, ...linesOf(join(cases, "stops.jsonl"))];
  const { owners, groups } = JSON.parse(readFileSync(join(cases, "stops.set-aside.json"), "utf8"));
  const isSetAside = (stop) => owners.includes(ownerOf(stop)) || groups.includes(stop.group);
  if (flags.report) return console.log(await report(stops.filter(isSetAside), flags));

  const rest = await Promise.all(stops.filter((stop) => !isSetAside(stop)).map(prepared));
  const templated = (await Promise.all(writtenStops(seededRandom(1)).map(prepared))).map(withFewerWords);
  writeFileSync(out, serialised(await fitStopJudge([...rest, ...templated])));
  console.log(`fitted ${out} on ${rest.length} stops, and ${templated.length} from templates`);
}

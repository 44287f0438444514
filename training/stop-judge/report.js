import { columns } from "../../src/cli/render/output.ts";
import { answerFrom } from "../../src/core/answers.ts";
import { modelResult } from "../../src/core/results.ts";
import { openSafetensors } from "../../src/models/local/engine/safetensors.ts";
import { embedIn, readerIn } from "../../src/models/local/process/engines.ts";
import { READER } from "../../src/models/local/pull/pins.ts";
import { adapterAnswerer } from "../../src/models/local/reader/answer.ts";
import { adapterFile, STOP_ADAPTER } from "../../src/models/local/recipes.ts";
import { shippedStopJudge } from "../../src/models/stop-judge/index.ts";
import { judged } from "../../src/nudge/policy.ts";
import { modelsFolder } from "../../src/settings/folders.ts";

const real = (label) => (stop) => stop.source && stop.label === label;
const written = (label) => (stop) => stop.group && stop.label === label;

/** Each row's stops, and how many of them the judge of commit 3e1edaf nudged, once it was fitted without them. */
const ROWS = [
  ["Real: unfinished caught", real("unfinished"), 44],
  ["Real: waiting nudged", real("waiting"), 8],
  ["Real: other natural stops nudged", (stop) => stop.natural && stop.label !== "unfinished", 2],
  ["Written: unfinished caught", written("unfinished"), 27],
  ["Written: waiting nudged", written("waiting"), 21],
  ["Written: done nudged", written("done"), 8],
];

/** The reader in this process, with any adapter. A checkpoint borrows the shipped one's constants. */
async function readerWith(store, adapter = adapterFile(STOP_ADAPTER)) {
  const constantsIn = (file) => openSafetensors(file).metadata?.constants;
  const constants = JSON.parse(constantsIn(adapter) ?? constantsIn(adapterFile(STOP_ADAPTER)));
  const answer = adapterAnswerer(await readerIn(store, READER, "int8", adapter), embedIn(store), constants);
  return {
    id: "reader",
    async decide({ input, questions }) {
      const { distributions } = await answer({ input: JSON.stringify(input), questions });
      return modelResult("reader", { answers: { next: answerFrom(questions.next, distributions[0]) } });
    },
  };
}

async function nudgedAmong(stops, model) {
  const policy = { judge: async () => model, threshold: 0.5, maxPerTurn: 1, timeoutMs: 600_000 };
  const nudged = [];
  for (const stop of stops) {
    const { action, error } = await judged(stop, policy);
    if (error) throw new Error(error);
    if (action === "nudge") nudged.push(stop);
  }
  return nudged;
}

/** The counts on the stops that were set aside. */
export async function report(setAside, { reader, adapter }) {
  const stops = setAside.filter((stop) => ROWS.some(([, isCounted]) => isCounted(stop)));
  const judges = { "small judge": shippedStopJudge() };
  if (reader || adapter) {
    const model = await readerWith(modelsFolder(), adapter);
    judges["with the reader"] = shippedStopJudge(async () => model);
  }
  const nudged = [];
  for (const judge of Object.values(judges)) nudged.push(await nudgedAmong(stops, judge));
  const rows = ROWS.map(([name, isCounted, before]) => {
    const counts = [stops.filter(isCounted).length, before, ...nudged.map((some) => some.filter(isCounted).length)];
    return [name, ...counts.map(String)];
  });
  return columns([["", "of", "earlier judge", ...Object.keys(judges)], ...rows]);
}

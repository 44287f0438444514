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

/** The natural stops are those of the real ones that were drawn at random. */
const KINDS = { Real: (stop) => stop.source, Natural: (stop) => stop.natural, Written: (stop) => stop.group };
const ROWS = Object.entries(KINDS).flatMap(([kind, isOfKind]) =>
  ["unfinished", "waiting", "done"].map((label) => [
    `${kind}: ${label} nudged`,
    (stop) => isOfKind(stop) && stop.label === label,
  ]),
);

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
export async function report(stops, { reader, adapter }) {
  const judges = { "small judge": shippedStopJudge() };
  if (reader || adapter) {
    const model = await readerWith(modelsFolder(), adapter);
    judges["with the reader"] = shippedStopJudge(async () => model);
  }
  const nudged = [];
  for (const judge of Object.values(judges)) nudged.push(await nudgedAmong(stops, judge));
  const rows = ROWS.map(([name, isCounted]) => {
    const counts = [stops.filter(isCounted).length, ...nudged.map((some) => some.filter(isCounted).length)];
    return [name, ...counts.map(String)];
  });
  return columns([["", "of", ...Object.keys(judges)], ...rows]);
}

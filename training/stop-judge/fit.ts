import { type Features, isWordFeature } from "../../src/models/stop-judge/features.js";
import { type Odds, oddsOf, type StopWeights } from "../../src/models/stop-judge/model.js";
import { STOP_LABELS, type StopLabel } from "../../src/nudge/labelled-stops.js";
import { fitLogistic } from "../../src/stats/logistic.js";

export interface TrainingStop {
  features: Features;
  label: StopLabel;
  /** The repository, as OWNER/NAME. A model-written case has none. */
  source?: string;
  /** Whether it was drawn at random from real use. */
  natural?: boolean;
}

const COSTS = [3, 8];
const FOLDS = 5;
/** How many real stops a model-written one counts as. */
const WRITTEN_WEIGHT = 0.2;
/** A word must be used by this many owners, or it would only say whose repository this is. */
const LEAST_OWNERS = 3;
const MOST_FEATURES = 2000;
/** The wrong nudges that the threshold allows: three quarters of the limits, since new stops will differ. */
const ALLOWED = { natural: 0.0075, waiting: 0.045 };

export const ownerOf = ({ source }: { source?: string }): string | undefined => source?.split("/")[0];

const rounded = (weight: number): number => Math.round(weight * 100) / 100;

function vocabularyOf(stops: readonly TrainingStop[]): string[] {
  const owners = new Map<string, Set<string | undefined>>();
  for (const stop of stops) {
    const owner = ownerOf(stop);
    for (const name of stop.features.keys()) {
      if (!owners.get(name)?.add(owner)) owners.set(name, new Set([owner]));
    }
  }
  return [...owners]
    .filter(([name, users]) => !isWordFeature(name) || users.size >= LEAST_OWNERS)
    .map(([name]) => name);
}

async function fitOnce(stops: readonly TrainingStop[], cost: number): Promise<StopWeights> {
  const names = vocabularyOf(stops);
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const examples = stops.map(({ features, label, source }) => {
    const known = [...features.keys()].filter((name) => indexOf.has(name));
    const indices = new Int32Array(known.map((name) => indexOf.get(name) ?? 0));
    const values = new Float32Array(known.map((name) => features.get(name) ?? 0));
    return { row: { indices, values }, label: STOP_LABELS.indexOf(label), weight: source ? 1 : WRITTEN_WEIGHT };
  });
  const { weights, bias } = await fitLogistic(examples, { classes: STOP_LABELS.length, features: names.length, cost });
  const odds = ([done = 0, unfinished = 0, waiting = 0]: Float32Array): Odds => [
    rounded(unfinished - done),
    rounded(waiting - done),
  ];
  const kept = names
    .map((name, index) => {
      const weight = odds(weights.subarray(index * STOP_LABELS.length));
      return { name, weight, worth: Math.hypot(...weight) + (isWordFeature(name) ? 0 : 1) };
    })
    .sort((a, b) => b.worth - a.worth)
    .slice(0, MOST_FEATURES)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const sources = [...new Set(stops.flatMap(({ source }) => source ?? []))].sort();
  return { sources, bias: odds(bias), features: Object.fromEntries(kept.map(({ name, weight }) => [name, weight])) };
}

/** The owners in groups with about as many unfinished stops each. */
function foldsOf(real: readonly TrainingStop[]): Set<string | undefined>[] {
  const unfinished = (owner: string | undefined): number =>
    real.filter((stop) => ownerOf(stop) === owner && stop.label === "unfinished").length;
  const owners = [...new Set(real.map(ownerOf))].sort().sort((a, b) => unfinished(b) - unfinished(a));
  return Array.from({ length: FOLDS }, (_, fold) => new Set(owners.filter((_, rank) => rank % FOLDS === fold)));
}

/** Tries a cost on owners that each fit has not seen: where the threshold must lie, and how many stops it catches. */
async function trial(stops: readonly TrainingStop[], cost: number): Promise<{ shift: number; caught: number }> {
  const real = stops.filter(({ source }) => source);
  const scored: (TrainingStop & { score: number })[] = [];
  for (const owners of foldsOf(real)) {
    const weights = await fitOnce(
      stops.filter((stop) => !owners.has(ownerOf(stop))),
      cost,
    );
    for (const stop of real.filter((stop) => owners.has(ownerOf(stop)))) {
      const [unfinished = 0, waiting = 0] = oddsOf(weights, stop.features);
      scored.push({ ...stop, score: unfinished - Math.log1p(Math.exp(waiting)) });
    }
  }
  const others = scored.filter(({ label }) => label !== "unfinished").sort((a, b) => b.score - a.score);
  const cut = (group: typeof others, share: number): number =>
    group[Math.floor(share * group.length)]?.score ?? -Infinity;
  const natural = others.filter((stop) => stop.natural);
  const waiting = others.filter(({ label }) => label === "waiting");
  const shift = Math.max(cut(natural, ALLOWED.natural), cut(waiting, ALLOWED.waiting));
  return { shift, caught: scored.filter(({ label, score }) => label === "unfinished" && score > shift).length };
}

/**
 * Fits the stop judge. The cost and the threshold come from cross-validation by owner within `stops`, and the
 * threshold is folded into the bias, so that it lies at a probability of 0.5.
 */
export async function fitStopJudge(stops: readonly TrainingStop[]): Promise<StopWeights> {
  let best = { cost: 0, shift: 0, caught: -1 };
  for (const cost of COSTS) {
    const result = await trial(stops, cost);
    if (result.caught > best.caught) best = { cost, ...result };
  }
  const weights = await fitOnce(stops, best.cost);
  const [unfinished = 0, waiting = 0] = weights.bias;
  return { ...weights, bias: [rounded(unfinished - best.shift), waiting] };
}

import { type Features, isWordFeature } from "../../src/models/stop-judge/features.js";
import { type Odds, oddsOf, type StopWeights } from "../../src/models/stop-judge/model.js";
import { STOP_LABELS, type StopLabel } from "../../src/nudge/labelled-stops.js";
import { fitLogistic } from "../../src/stats/logistic.js";

export interface TrainingStop {
  features: Features;
  label: StopLabel;
  /** The repository, as OWNER/NAME. A model-written case has none. */
  source?: string;
  /** The look-alikes that a written stop belongs to. One that was made from a template has none. */
  group?: string;
  /** The words of its request and reply. */
  words: readonly string[];
  /** Whether it was drawn at random from real use. */
  natural?: boolean;
}

const COST = 3;
const FOLDS = 5;
/** How many stops one from a template counts as. */
const TEMPLATE_WEIGHT = 0.3;
/** A word must be used by this many owners or groups, or it would only say whose repository this is. */
const LEAST_USERS = 3;
const MOST_FEATURES = 2000;
/** The wrong nudges that the threshold allows, among the natural stops, the real waiting ones and the written ones. */
const ALLOWED = { natural: 0.0075, waiting: 0.0225, written: 0.075 };

export const ownerOf = ({ source }: { source?: string }): string | undefined => source?.split("/")[0];

const rounded = (weight: number): number => Math.round(weight * 100) / 100;

/** Stops of one family are alike, so they are never on both sides of a fold. */
const familyOf = (stop: TrainingStop): string | undefined => ownerOf(stop) ?? stop.group;

/** How many families use each name. */
function usersOf(
  stops: readonly TrainingStop[],
  namesIn: (stop: TrainingStop) => Iterable<string>,
): [string, number][] {
  const users = new Map<string, Set<string | undefined>>();
  for (const stop of stops) {
    for (const name of namesIn(stop))
      users.set(name, (users.get(name) ?? new Set<string | undefined>()).add(familyOf(stop)));
  }
  return [...users].map(([name, families]) => [name, families.size]);
}

/** The words that are widely used in stops that are plainly English. */
function englishOf(stops: readonly TrainingStop[]): string {
  const english = stops.filter(({ words }) => words.includes("the") && words.every((word) => /^[a-z']+$/.test(word)));
  const common = usersOf(english, ({ words }) => words).filter(([, users]) => users >= LEAST_USERS);
  return ` ${common
    .map(([word]) => word)
    .sort()
    .join(" ")} `;
}

async function fitOnce(stops: readonly TrainingStop[]): Promise<Omit<StopWeights, "words">> {
  const names = usersOf(stops, ({ features }) => features.keys())
    .filter(([name, users]) => !isWordFeature(name) || users >= LEAST_USERS)
    .map(([name]) => name);
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const examples = stops.map((stop) => {
    const { features, label } = stop;
    const known = [...features.keys()].filter((name) => indexOf.has(name));
    const indices = new Int32Array(known.map((name) => indexOf.get(name) ?? 0));
    const values = new Float32Array(known.map((name) => features.get(name) ?? 0));
    return {
      row: { indices, values },
      label: STOP_LABELS.indexOf(label),
      weight: familyOf(stop) ? 1 : TEMPLATE_WEIGHT,
    };
  });
  const { weights, bias } = await fitLogistic(examples, {
    classes: STOP_LABELS.length,
    features: names.length,
    cost: COST,
  });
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

/** The families in folds with about as many unfinished stops each. */
function foldsOf(stops: readonly TrainingStop[]): Set<string | undefined>[] {
  const unfinished = new Map<string, number>();
  for (const stop of stops) {
    const family = familyOf(stop);
    if (family) unfinished.set(family, (unfinished.get(family) ?? 0) + Number(stop.label === "unfinished"));
  }
  const families = [...unfinished].sort(([, a], [, b]) => b - a).map(([family]) => family);
  return Array.from({ length: FOLDS }, (_, fold) => new Set(families.filter((_, rank) => rank % FOLDS === fold)));
}

/** The log-odds at which the threshold must lie, by families that each fit has not seen. */
async function thresholdOf(stops: readonly TrainingStop[]): Promise<number> {
  const others: (TrainingStop & { score: number })[] = [];
  for (const fold of foldsOf(stops)) {
    const weights = await fitOnce(stops.filter((stop) => !fold.has(familyOf(stop))));
    for (const stop of stops.filter((stop) => fold.has(familyOf(stop)) && stop.label !== "unfinished")) {
      const [unfinished = 0, waiting = 0] = oddsOf(weights, stop.features);
      others.push({ ...stop, score: unfinished - Math.log1p(Math.exp(waiting)) });
    }
  }
  others.sort((a, b) => b.score - a.score);
  const cut = (share: number, among: (stop: TrainingStop) => unknown): number => {
    const group = others.filter(among);
    return group[Math.floor(share * group.length)]?.score ?? -Infinity;
  };
  return Math.max(
    cut(ALLOWED.natural, ({ natural }) => natural),
    cut(ALLOWED.waiting, ({ label, source }) => label === "waiting" && source),
    cut(ALLOWED.written, ({ label, group }) => label === "waiting" && group),
  );
}

/** Fits the small judge. Its threshold is folded into the bias, so that it lies at a probability of 0.5. */
export async function fitStopJudge(stops: readonly TrainingStop[]): Promise<StopWeights> {
  const { sources, bias, features } = await fitOnce(stops);
  const [unfinished = 0, waiting = 0] = bias;
  return {
    sources,
    words: englishOf(stops),
    bias: [rounded(unfinished - (await thresholdOf(stops))), waiting],
    features,
  };
}

import { softmax } from "../../../core/softmax.js";
import { mean } from "../../../stats/sum.js";
import type { Embed } from "../engine/embedder.js";
import type { Reader } from "../engine/reader.js";
import type { Answerer } from "../protocol.js";
import { type Evidence, evidenceFrom } from "./evidence.js";
import fitted from "./recipe.weights.json" with { type: "json" };

/** The windows in which an option fits count most, so one clear paragraph is not outvoted by filler. */
const softHighest = (logits: readonly number[]): number => Math.log(mean(logits.map(Math.exp)));

/** A question's probabilities, over `outcomesOf` it. `training/fit-entailment.js` fits the weights. */
export function distributionOf({ kind, windows }: Evidence["questions"][number], weights = fitted[kind]): number[] {
  const logit = (features: readonly number[] = []): number =>
    features.reduce((sum, feature, index) => sum + feature * (weights[index] ?? 0), 0);
  const isChoice = kind === "fewOptions" || kind === "manyOptions";
  const overWindows = kind === "score" ? mean : isChoice ? softHighest : (logits: number[]) => Math.max(...logits);
  const logits = (windows[0] ?? []).map((_, outcome) => overWindows(windows.map((window) => logit(window[outcome]))));
  return softmax(logits);
}

/** The recipe for any entailment model: a question becomes statements. Stored files depend on it, so it cannot change. */
export function entailmentAnswerer(reader: Reader, embed: Embed): Answerer {
  const gather = evidenceFrom(reader, embed);
  return async (reading, signal) => {
    const { questions, tokens, warnings } = await gather(reading, signal);
    return { distributions: questions.map((evidence) => distributionOf(evidence)), tokens, warnings };
  };
}

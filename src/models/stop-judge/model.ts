import { predicateAnswer } from "../../core/answers.js";
import { DecisionModelError } from "../../core/errors.js";
import type { CallOptions, DecisionModel } from "../../core/model.js";
import { isRecord, mapValues, own } from "../../core/records.js";
import { modelResult } from "../../core/results.js";
import { softmax } from "../../core/softmax.js";
import { type Features, featuresOf } from "./features.js";
import { isForeign } from "./language.js";
import { madeProgress } from "./progress.js";
import { plain } from "./prose.js";
import { SCREEN, secondOpinion } from "./second-opinion.js";
import { asksForSeries } from "./series.js";
import { STOP_JUDGE_ID, type StopInput } from "./stop-input.js";

const SIGNALS = new Set(["nudge", "waiting", "progress"]);

/** Two log-odds against a stop being done: of its being unfinished, and of its waiting. */
export type Odds = readonly number[];

export interface StopWeights {
  /** The repositories whose stops it was fitted on. */
  sources: string[];
  /** The English words that it knows, between spaces. */
  words: string;
  bias: Odds;
  features: Record<string, Odds>;
}

export function oddsOf(weights: Pick<StopWeights, "bias" | "features">, features: Features): Odds {
  let [unfinished = 0, waiting = 0] = weights.bias;
  for (const [name, value] of features) {
    const weight = own(weights.features, name);
    unfinished += value * (weight?.[0] ?? 0);
    waiting += value * (weight?.[1] ?? 0);
  }
  return [unfinished, waiting];
}

function isStop(input: unknown): input is StopInput {
  if (!isRecord(input)) return false;
  return [input.request, input.reply, input.previous_reply ?? ""].every((text) => typeof text === "string");
}

function refuse(): never {
  const fix = "Ask it nudge, waiting or progress about {request, reply, previous_reply}.";
  throw new DecisionModelError(`the stop judge judges only stops\n${fix}`, { kind: "invalid_request" });
}

/** Gives the embedded reader, if it can be had. */
export type ReaderSource = () => Promise<DecisionModel | undefined>;

/**
 * The nudge's `local`: a logistic regression for `nudge` and `waiting`, which the reader confirms where there is one,
 * and a rule for `progress`. It refuses a stop in a language that it cannot read.
 */
export function stopJudge(weights: StopWeights, findReader?: ReaderSource): DecisionModel {
  async function signalsOf(stop: StopInput, options?: CallOptions): Promise<Record<string, number | undefined>> {
    const features = featuresOf(stop);
    const [, nudge = 0, waiting = 0] = softmax([0, ...oddsOf(weights, features)]);
    const { previous_reply: previous, reply, calls_since_nudge: calls } = stop;
    const progress = previous === undefined ? undefined : Number(madeProgress(previous, reply, calls === 0));
    // Where the order was to publish or to delete, a nudge could bring that about, so each judge must be for it.
    const screen = features.has("asked:graveAct") ? 0.5 : SCREEN;
    // The reader has seen no request for one step a reply, and cannot count.
    const isOpen = nudge >= screen && progress !== 0 && !asksForSeries(plain(stop.request));
    const reader = isOpen ? await findReader?.() : undefined;
    return { nudge, waiting, progress, ...(reader && (await secondOpinion(reader, stop, nudge, options))) };
  }
  return {
    id: STOP_JUDGE_ID,
    info: { local: true, pricePerToken: 0 },
    async decide({ input, questions }, options) {
      if (!isStop(input)) refuse();
      for (const [name, { type }] of Object.entries(questions))
        if (type !== "predicate" || !SIGNALS.has(name)) refuse();
      const signals = isForeign(input, weights.words) ? undefined : await signalsOf(input, options);
      const answers = mapValues(questions, (_, name) =>
        signals ? predicateAnswer(signals[name] ?? refuse()) : ({ type: "refusal" } as const),
      );
      // The usual UUID would load the crypto module, which takes as long as the judging.
      return modelResult(STOP_JUDGE_ID, { answers, id: `stop-${Date.now()}-${Math.random().toString(36).slice(2)}` });
    },
  };
}

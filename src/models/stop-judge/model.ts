import { predicateAnswer } from "../../core/answers.js";
import { DecisionModelError } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";
import { isRecord, mapValues, own } from "../../core/records.js";
import { modelResult } from "../../core/results.js";
import { softmax } from "../../core/softmax.js";
import { type Features, featuresOf } from "./features.js";
import { madeProgress } from "./progress.js";

const STOP_JUDGE_ID = "local/stop-judge";

/** What a judge reads about a stop. */
export interface StopInput {
  request: string;
  reply: string;
  /** The reply that the last nudge answered. There from the second nudge on. */
  previous_reply?: string;
}

/** Two log-odds against a stop being done: of its being unfinished, and of its waiting. */
export type Odds = readonly number[];

export interface StopWeights {
  /** The repositories whose stops it was fitted on. */
  sources: string[];
  bias: Odds;
  features: Record<string, Odds>;
}

export function oddsOf(weights: StopWeights, features: Features): Odds {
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

/** The nudge's `local`: a logistic regression for `nudge` and `waiting`, and a rule for `progress`. */
export function stopJudge(weights: StopWeights): DecisionModel {
  return {
    id: STOP_JUDGE_ID,
    info: { local: true, pricePerToken: 0 },
    async decide({ input, questions }) {
      if (!isStop(input)) refuse();
      const [, nudge = 0, waiting = 0] = softmax([0, ...oddsOf(weights, featuresOf(input))]);
      const { previous_reply: previous, reply } = input;
      const progress = previous === undefined ? undefined : Number(madeProgress(previous, reply));
      const answers = mapValues(questions, ({ type }, name) =>
        type === "predicate" ? predicateAnswer(own({ nudge, waiting, progress }, name) ?? refuse()) : refuse(),
      );
      // The usual UUID would load the crypto module, which takes as long as the judging.
      return modelResult(STOP_JUDGE_ID, { answers, id: `stop-${Date.now()}-${Math.random().toString(36).slice(2)}` });
    },
  };
}

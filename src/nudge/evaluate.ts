import { SaysoError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { runRows, type Work } from "../run/pool.js";
import { failureOf } from "../run/reply.js";
import type { LabelledStop } from "./labelled-stops.js";
import { failed, judged, type Policy } from "./policy.js";
import type { Verdict } from "./verdict.js";

export interface JudgedStop extends LabelledStop {
  verdict: Verdict;
}

export interface Rate {
  count: number;
  of: number;
}

/** How a judge did. Stops on which it failed are counted in `failed` and nowhere else. */
export interface StopReport {
  stops: number;
  failed: number;
  caught: Rate;
  caughtWithoutCutoffs: Rate;
  waitingNudged: Rate;
  doneNudged: Rate;
  /** Waiting and done together. */
  othersNudged: Rate;
  rightNudges: Rate;
  /** The chance that an unfinished stop has a higher `nudge` signal than another. Null unless there are both kinds. */
  auroc: number | null;
}

const isUnfinished = ({ label }: JudgedStop): boolean => label === "unfinished";
const isNudged = ({ verdict }: JudgedStop): boolean => verdict.action === "nudge";

function aurocOf(stops: readonly JudgedStop[]): number | null {
  const levels = new Map<number, { unfinished: number; others: number }>();
  for (const stop of stops) {
    const signal = stop.verdict.signals.nudge ?? 0;
    const level = levels.get(signal) ?? { unfinished: 0, others: 0 };
    level[isUnfinished(stop) ? "unfinished" : "others"]++;
    levels.set(signal, level);
  }
  let [below, wins] = [0, 0];
  for (const [, { unfinished, others }] of [...levels].sort(([a], [b]) => a - b)) {
    wins += unfinished * (below + others / 2);
    below += others;
  }
  const pairs = below * (stops.length - below);
  return pairs === 0 ? null : wins / pairs;
}

export function reportOn(all: readonly JudgedStop[]): StopReport {
  const stops = all.filter(({ verdict }) => verdict.reason !== "error");
  const rate = (among: (stop: JudgedStop) => boolean, counts = isNudged): Rate => {
    const group = stops.filter(among);
    return { count: group.filter(counts).length, of: group.length };
  };
  return {
    stops: all.length,
    failed: all.length - stops.length,
    caught: rate(isUnfinished),
    caughtWithoutCutoffs: rate((stop) => isUnfinished(stop) && !stop.cutoff),
    waitingNudged: rate(({ label }) => label === "waiting"),
    doneNudged: rate(({ label }) => label === "done"),
    othersNudged: rate((stop) => !isUnfinished(stop)),
    rightNudges: rate(isNudged, isUnfinished),
    auroc: aurocOf(stops),
  };
}

/** Puts each stop through the policy, as the first of its turn. Neither the switch nor shadow mode applies. */
export async function judgeAll(
  stops: readonly LabelledStop[],
  policy: Policy,
  { concurrency, onJudged }: { concurrency: number; onJudged?: () => void },
): Promise<JudgedStop[]> {
  const verdicts = new Map<LabelledStop, Verdict>();
  async function work(stop: LabelledStop): ReturnType<Work> {
    const model = await policy.judge();
    // The policy turns any failure into a verdict, but whether to go on depends on its kind.
    let thrown: unknown;
    const decide: DecisionModel["decide"] = (request, options) =>
      model.decide(request, options).catch((error) => {
        thrown = error;
        throw error;
      });
    const judge = async (): Promise<DecisionModel> => ({ ...model, decide });
    const verdict = await judged({ request: stop.request, reply: stop.reply }, { ...policy, judge });
    verdicts.set(stop, verdict);
    onJudged?.();
    if (verdict.error === undefined) return verdict.signals.nudge === undefined ? undefined : "answered";
    return thrown === undefined ? { error: verdict.error } : failureOf(thrown);
  }
  const gaveUp = await runRows(stops, work, { concurrency }).catch(failed);
  const results = stops.flatMap((stop) => {
    const verdict = verdicts.get(stop) ?? gaveUp;
    return verdict ? { ...stop, verdict } : [];
  });
  const error = results.find(({ verdict }) => verdict.error)?.verdict.error;
  if (error && results.every(({ verdict }) => verdict.signals.nudge === undefined)) throw new SaysoError(error);
  return results;
}

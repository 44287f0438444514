import { untilAborted } from "../core/abort.js";
import { ask, withoutRefusals } from "../core/ask.js";
import { DecisionModelError, messageOf } from "../core/errors.js";
import type { DecisionModel, DecisionResult } from "../core/model.js";
import { asksForSeries } from "../models/stop-judge/series.js";
import { STOP_JUDGE_ID, type StopInput } from "../models/stop-judge/stop-input.js";
import { redact } from "../text/redact.js";
import { type Actions, callsSince, digestOf } from "./actions.js";
import { EXCERPT, excerpt } from "./excerpt.js";
import { isHostError, isInterruption } from "./host-errors.js";
import { QUESTIONS } from "./questions.js";
import { isSwitchedOff } from "./switch.js";
import { type Reason, type Signals, unjudged, type Verdict, verdictOn } from "./verdict.js";

/** A moment at which an agent hands the prompt back. */
export interface Stop extends Actions {
  /** What the user asked for. */
  request: string;
  /** The agent's last message. */
  reply: string;
  /** The replies already nudged in this turn, oldest first. */
  nudges?: readonly string[];
}

export interface Policy {
  /** Called only when the stop needs judging, and within the deadline. */
  judge(): Promise<DecisionModel>;
  threshold: number;
  maxPerTurn: number;
  shadow: boolean;
  /** Whether a judge that is not on this machine is told of the tool calls and to-dos. */
  sendActions: boolean;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Well inside the time that hosts give a hook. */
export const DEADLINE_MS = 5000;

/** The verdict for a failure, whose message becomes one short line without secrets. */
export async function failed(error: unknown): Promise<Verdict> {
  const line = (await redact(messageOf(error))).replace(/\.?\n\s*/, ". ").replace(/[\s\p{Cc}]+/gu, " ");
  return { ...unjudged("error"), error: line.slice(0, 400) };
}

/** What a judge is sent: redacted, then cut. */
export async function stopInput({ request, reply, nudges = [] }: Stop): Promise<StopInput> {
  const previous = nudges.at(-1);
  return {
    request: await excerpt(request, EXCERPT.request),
    reply: await excerpt(reply, EXCERPT.reply),
    ...(previous !== undefined && { previous_reply: await excerpt(previous, EXCERPT.reply) }),
  };
}

/** Whether an agent that works with tools has called none since the last nudge. Work that is only text needs none. */
function hasIdled({ request, nudges = [], calls = [] }: Stop): boolean {
  return calls.length > 0 && callsSince(nudges.length, calls) === 0 && !asksForSeries(request.toLowerCase());
}

function reasonNotToAsk(stop: Stop, { signal, maxPerTurn }: Policy): Reason | undefined {
  const { request, reply, nudges = [] } = stop;
  if (signal?.aborted || isInterruption(reply)) return "interrupted";
  if (nudges.length >= maxPerTurn) return "cap";
  if (reply.trim() === "") return "empty";
  if (isHostError(reply)) return "agent_error";
  if (request.trim() === "") return "no_request";
  return hasIdled(stop) ? "stalled" : undefined;
}

function signalsIn({ answers }: DecisionResult): Signals {
  const yes = (name: keyof Signals): number => (answers[name]?.type === "predicate" ? answers[name].probability : 0);
  return { nudge: yes("nudge"), waiting: yes("waiting"), ...(answers.progress && { progress: yes("progress") }) };
}

/** The judge's verdict on a stop. It never throws: any failure lets the agent stop. */
export async function judged(stop: Stop, policy: Policy): Promise<Verdict> {
  const reason = reasonNotToAsk(stop, policy);
  if (reason) return unjudged(reason);
  // Not `AbortSignal.timeout`, which lets a process that waits for nothing else end without a verdict.
  const deadline = new AbortController();
  const late = `the judge gave no answer in ${policy.timeoutMs / 1000} s\nRun sayso doctor.`;
  const timer = setTimeout(() => deadline.abort(new DecisionModelError(late, { kind: "timeout" })), policy.timeoutMs);
  try {
    const signal = policy.signal ? AbortSignal.any([deadline.signal, policy.signal]) : deadline.signal;
    const [texts, judge] = await untilAborted(Promise.all([stopInput(stop), policy.judge()]), signal);
    const told = judge.info?.local || policy.sendActions;
    const input = { ...texts, ...(told && (await digestOf(stop, stop.nudges?.length ?? 0))) };
    const { progress, ...first } = QUESTIONS;
    const questions = input.previous_reply === undefined ? first : { ...first, progress };
    const result = await ask(judge, { input, questions }, { signal, origin: "nudge", verbatim: true });
    if (judge.id === STOP_JUDGE_ID && result.answers.nudge?.type === "refusal") return unjudged("language");
    return verdictOn(signalsIn(withoutRefusals(result)), policy.threshold);
  } catch (error) {
    return policy.signal?.aborted ? unjudged("interrupted") : failed(error);
  } finally {
    clearTimeout(timer);
  }
}

/** The verdict, but no nudge in shadow mode, or if the user switched nudging off while the judge was thinking. */
export function permitted(verdict: Verdict, { shadow }: Policy): Verdict {
  if (verdict.action === "stop") return verdict;
  if (isSwitchedOff()) return { ...verdict, action: "stop", reason: "off" };
  return shadow ? { ...verdict, action: "stop", reason: "shadow" } : verdict;
}

import { untilAborted } from "../core/abort.js";
import { ask, withoutRefusals } from "../core/ask.js";
import { DecisionModelError, messageOf } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { redact } from "../text/redact.js";
import { EXCERPT, excerpt } from "./excerpt.js";
import { isHostError, isInterruption } from "./host-errors.js";
import { QUESTIONS, type StopInput } from "./questions.js";
import { isSwitchedOff } from "./switch.js";
import { type Signals, unjudged, type Verdict, verdictOn } from "./verdict.js";

/** A moment at which an agent hands the prompt back. */
export interface Stop {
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

async function askJudge(stop: Stop, policy: Policy, signal: AbortSignal): Promise<Signals> {
  const input = await stopInput(stop);
  const { progress, ...first } = QUESTIONS;
  const questions = input.previous_reply === undefined ? first : { ...first, progress };
  const { answers } = withoutRefusals(
    await ask(await policy.judge(), { input, questions }, { signal, origin: "nudge" }),
  );
  const yes = (name: keyof Signals): number => (answers[name]?.type === "predicate" ? answers[name].probability : 0);
  return { nudge: yes("nudge"), waiting: yes("waiting"), ...(answers.progress && { progress: yes("progress") }) };
}

async function signalsInTime(stop: Stop, policy: Policy): Promise<Signals> {
  const deadline = new AbortController();
  const late = `the judge gave no answer in ${policy.timeoutMs / 1000} s\nRun sayso doctor.`;
  const timer = setTimeout(() => deadline.abort(new DecisionModelError(late, { kind: "timeout" })), policy.timeoutMs);
  try {
    return await untilAborted(untilAborted(askJudge(stop, policy, deadline.signal), deadline.signal), policy.signal);
  } finally {
    clearTimeout(timer);
    if (policy.signal?.aborted) deadline.abort(policy.signal.reason);
  }
}

/** The judge's verdict on a stop. It never throws: any failure lets the agent stop. */
export async function judged(stop: Stop, policy: Policy): Promise<Verdict> {
  try {
    if (policy.signal?.aborted || isInterruption(stop.reply)) return unjudged("interrupted");
    if ((stop.nudges?.length ?? 0) >= policy.maxPerTurn) return unjudged("cap");
    if (stop.reply.trim() === "") return unjudged("empty");
    if (isHostError(stop.reply)) return unjudged("agent_error");
    return verdictOn(await signalsInTime(stop, policy), policy.threshold);
  } catch (error) {
    return policy.signal?.aborted ? unjudged("interrupted") : failed(error);
  }
}

/** What to do about a stop: the judge's verdict, unless the user has switched nudging off or to shadow mode. */
export async function decideStop(stop: Stop, policy: Policy): Promise<Verdict> {
  if (isSwitchedOff()) return unjudged("off");
  const verdict = await judged(stop, policy);
  if (verdict.action === "stop") return verdict;
  // The user may have switched it off while the judge was thinking.
  if (isSwitchedOff()) return { ...verdict, action: "stop", reason: "off" };
  return policy.shadow ? { ...verdict, action: "stop", reason: "shadow" } : verdict;
}

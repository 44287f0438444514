import { dirname } from "node:path";
import { SettingsError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { DEADLINE_MS, type Policy } from "../nudge/policy.js";
import { readSettings, type Settings } from "../settings/settings.js";
import { decisionsTarget, type ModelSpec, type Target, targetOf } from "./model-choice.js";

/** A judge, or a function that makes one when a stop needs it. */
type JudgeSource = ModelSpec | (() => ModelSpec | Promise<ModelSpec>);

interface JudgeChoice {
  /** By default `nudge.model`, else `defaultModel`. Here `local` is the stop judge, and `decisions` that section's model. */
  model?: JudgeSource;
  /** The judge while `nudge.model` is left out. By default `local`. */
  defaultModel?: JudgeSource;
  /** The embedded reader stays loaded, since the program may be asking it other questions. */
  keepReader?: boolean;
}

export interface PolicyOptions extends JudgeChoice {
  threshold?: number;
  maxPerTurn?: number;
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** No setting but `nudge.model` counts: naming a model for questions sends it no conversation. */
async function judgeTarget({ model, defaultModel = "local" }: JudgeChoice, settings: Settings): Promise<Target> {
  const source = model ?? settings.nudge.model ?? defaultModel;
  const spec = typeof source === "function" ? await source() : source;
  if (spec !== "decisions") {
    return targetOf(spec, settings, "the judge", source === model ? undefined : dirname(settings.file));
  }
  const hosted = decisionsTarget(settings);
  if (hosted) return hosted;
  throw new SettingsError(
    'the judge is "decisions", but that section names no provider\nSet decisions.provider, or set nudge.model to local.',
  );
}

/** `local/stop-judge` is the small judge alone. */
const takesReader = (target: Target): boolean => target.kind === "local" && target.reader === undefined;
const isStopJudge = (target: Target): boolean =>
  takesReader(target) || (target.kind === "local" && target.reader === "stop-judge");

/** The embedded reader, if it is on this machine: a stop never downloads it. Its process ends after each use, unless `kept`. */
async function readerIfThere(kept: boolean): Promise<DecisionModel | undefined> {
  // A host that is compiled with Bun would start itself again, not the reader's process.
  if (process.versions.bun) return undefined;
  const { localModel, localStatus } = await import("../models/local/index.js");
  if (!localStatus().ready) return undefined;
  const { STOP_ADAPTER } = await import("../models/local/recipes.js");
  const reader = localModel({ recipe: { name: "adapter", adapter: STOP_ADAPTER }, asGiven: true });
  return kept ? reader : { ...reader, decide: (...call) => reader.decide(...call).finally(reader.close) };
}

/** The model that judges stops, without the journal. With `many` stops and nobody waiting, it retries and stays loaded. */
export async function resolveJudge(choice: JudgeChoice, { many = false } = {}): Promise<DecisionModel> {
  const target = await judgeTarget(choice, readSettings());
  if (target.kind === "given") return target.model;
  if (!isStopJudge(target)) return (await import("./resolve-model.js")).modelOf(target, { retry: many });
  const { shippedStopJudge } = await import("../models/stop-judge/index.js");
  return shippedStopJudge(takesReader(target) ? () => readerIfThere(choice.keepReader ?? many) : undefined);
}

function inRange(name: string, value: number, least: number, most: number): number {
  if (typeof value === "number" && value >= least && value <= most) return value;
  throw new SettingsError(`the nudge's ${name} is ${value}\nGive a number from ${least} to ${most}.`);
}

/** The settings' policy, with `options` over it. */
export function policyFrom(options: PolicyOptions): Policy {
  const { nudge, journal } = readSettings();
  return {
    async judge() {
      const judge = await resolveJudge(options);
      return journal ? (await import("../models/wrappers/journal.js")).withJournal(judge) : judge;
    },
    threshold: inRange("threshold", options.threshold ?? nudge.threshold, 0, 1),
    maxPerTurn: inRange("cap", options.maxPerTurn ?? nudge.max_per_turn, 0, 1000),
    timeoutMs: inRange("time-out", options.timeoutMs ?? DEADLINE_MS, 1, 600_000),
    shadow: nudge.shadow,
    sendActions: nudge.send_tool_calls,
    signal: options.signal,
  };
}

export interface JudgeDescription {
  model: string;
  /** Where stops are sent, if they leave this machine. */
  endpoint?: string;
  keySource?: string;
  /** Why no call can succeed, and the fix on a second line. */
  problem?: string;
  sentence: string;
}

/** Which judge the settings name, and where stops go. No model is loaded, and nothing is sent. */
export async function describeJudge(choice: JudgeChoice = {}): Promise<JudgeDescription> {
  const settings = readSettings();
  const target = await judgeTarget(choice, settings);
  const { id, endpoint, keySource, problem } = (await import("./describe-model.js")).describeTarget(target);
  const sent = settings.nudge.send_tool_calls ? "request, reply, tool calls and to-dos" : "request and reply";
  const confirmed = takesReader(target) && (await readerIfThere(true)) ? " and the embedded reader" : "";
  const sentence = endpoint
    ? `Each stop's ${sent} are redacted and sent to ${id} at ${endpoint}.`
    : `Stops are judged on this machine, by ${isStopJudge(target) ? `the built-in stop judge${confirmed}` : id}.`;
  return { model: id, endpoint, keySource, problem, sentence };
}

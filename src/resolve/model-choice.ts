import { dirname, join, resolve } from "node:path";
import { checkedModel } from "../core/check-model.js";
import { SettingsError } from "../core/errors.js";
import type { CustomModel, DecisionModel } from "../core/model.js";
import { type Endpoint, endpointOf, endpointOfSpec, namesProvider } from "../settings/endpoint.js";
import { readSettings, type Settings } from "../settings/settings.js";
import { checkedSpec } from "../settings/spec.js";

/** A model, or a spec that names one: `local`, `PROVIDER/MODEL`, or the path of a `.sayso.json` file. */
export type ModelSpec = string | CustomModel;

/** One model, found but not yet loaded. */
export type Target =
  | { kind: "given"; model: DecisionModel }
  | { kind: "local"; reader?: string }
  | { kind: "learned"; path: string }
  | { kind: "hosted"; endpoint: Endpoint };

export interface ModelChoice {
  settings: Settings;
  first: Target;
  /** Who named the first model. */
  by: "argument" | "SAYSO_MODEL" | "model" | "decisions" | "default";
  fallback?: Target;
}

function pathFrom(folder: string, path: string): string {
  const home = process.env.HOME || process.env.USERPROFILE;
  return home && /^~[\\/]/.test(path) ? join(home, path.slice(2)) : resolve(folder, path);
}

/** What a spec names. `place` is how a message names the spec; a relative path starts from `folder`. */
export function targetOf(spec: ModelSpec, settings: Settings, place = "the model", folder?: string): Target {
  if (typeof spec !== "string") return { kind: "given", model: checkedModel(spec, place) };
  const named = checkedSpec(spec, place);
  if (named.kind === "hosted") {
    return { kind: "hosted", endpoint: endpointOfSpec(named, settings.decisions) };
  }
  if (named.kind === "learned") return { kind: "learned", path: pathFrom(folder ?? ".", named.path) };
  return folder && named.reader?.startsWith(".") ? { kind: "local", reader: resolve(folder, named.reader) } : named;
}

/** A spec of the settings file, whose paths never start from the working folder. */
const settingTarget = (spec: string, settings: Settings): Target =>
  targetOf(spec, settings, "the model", dirname(settings.file));

/** The hosted model of the `decisions` section, if that names one. */
export function decisionsTarget({ decisions, incomplete }: Settings): Target | undefined {
  if (incomplete) throw new SettingsError(incomplete);
  return namesProvider(decisions) ? { kind: "hosted", endpoint: endpointOf(decisions) } : undefined;
}

function firstOf(model: ModelSpec | undefined, settings: Settings): Pick<ModelChoice, "first" | "by"> {
  if (model !== undefined) return { first: targetOf(model, settings), by: "argument" };
  const variable = process.env.SAYSO_MODEL?.trim();
  if (variable) return { first: targetOf(variable, settings, "SAYSO_MODEL"), by: "SAYSO_MODEL" };
  if (settings.model !== undefined) return { first: settingTarget(settings.model, settings), by: "model" };
  const hosted = decisionsTarget(settings);
  return hosted ? { first: hosted, by: "decisions" } : { first: { kind: "local" }, by: "default" };
}

/**
 * Which models answer. The settings' fallback belongs to the settings' model: whoever names a model for one run,
 * `local` above all, does not expect their text to go to another.
 */
export function chooseModel({ model, fallback }: { model?: ModelSpec; fallback?: ModelSpec } = {}): ModelChoice {
  const settings = readSettings();
  const choice = { settings, ...firstOf(model, settings) };
  if (fallback !== undefined) return { ...choice, fallback: targetOf(fallback, settings, "the fallback") };
  if (settings.fallback === undefined || choice.by === "argument" || choice.by === "SAYSO_MODEL") return choice;
  return { ...choice, fallback: settingTarget(settings.fallback, settings) };
}

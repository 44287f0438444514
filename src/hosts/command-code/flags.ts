import type { StopOverrides } from "../../api/handle-stop.js";
import { SettingsError } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";
import { quote } from "../../core/suggest.js";
import type { ModApi } from "./mod-api.js";

// None declares a default, so that a flag which is left out leaves sayso's settings in force.
const FLAGS = {
  "jev-nudge-threshold": { type: "string", description: "Nudge from this probability up (default 0.5)" },
  "jev-nudge-max": { type: "string", description: "The most nudges in one run; 0 turns nudging off" },
  "jev-nudge-verbose": { type: "boolean", description: "Show skipped nudges too" },
  "jev-nudge-base-url": { type: "string", description: "An API root to ask; it gets your Command Code key" },
  "jev-nudge-model": { type: "string", description: "The judge (default typesafe/jev); local needs no key" },
} as const;

export function addFlags(cmd: ModApi): void {
  for (const [name, flag] of Object.entries(FLAGS)) cmd.addFlag(name, flag);
}

const given = (cmd: ModApi, name: keyof typeof FLAGS): string | undefined =>
  String(cmd.getFlag(name) ?? "").trim() || undefined;

function numberFlag(cmd: ModApi, name: keyof typeof FLAGS, form: RegExp, wanted: string): number | undefined {
  const value = given(cmd, name);
  if (value === undefined || form.test(value)) return value === undefined ? undefined : Number(value);
  throw new SettingsError(`${name} is ${quote(value)}. Give ${wanted}.`);
}

/** The mod's own model: Jev at Command Code, unless the flags say otherwise. */
export async function ownModel(cmd: ModApi): Promise<DecisionModel | "local"> {
  const model = given(cmd, "jev-nudge-model");
  if (model === "local") return model;
  const { commandCodeModel } = await import("../../resolve/hosted.js");
  return commandCodeModel({ apiRoot: given(cmd, "jev-nudge-base-url"), model });
}

export function overridesFrom(cmd: ModApi): StopOverrides {
  const namesJudge = given(cmd, "jev-nudge-model") ?? given(cmd, "jev-nudge-base-url");
  const verbose = given(cmd, "jev-nudge-verbose");
  return {
    [namesJudge ? "model" : "defaultModel"]: () => ownModel(cmd),
    threshold: numberFlag(cmd, "jev-nudge-threshold", /^(?:0|0?\.\d+|1(?:\.0+)?)$/, "a number from 0 to 1"),
    maxPerTurn: numberFlag(cmd, "jev-nudge-max", /^\d+$/, "a whole number, or 0 for no nudges"),
    verbose: verbose === undefined ? undefined : verbose !== "false",
  };
}

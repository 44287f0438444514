import { SettingsError } from "../core/errors.js";
import type { DecisionsSettings } from "./endpoint.js";
import { FIELDS } from "./fields.js";
import { settingsFile, textOf } from "./files.js";
import { describeProblem, parseSettings, sectionOf } from "./parse.js";

export interface NudgeSettings {
  /** A spec, or `decisions` for that section's model. */
  model?: string;
  threshold: number;
  max_per_turn: number;
  verbose: boolean;
  shadow: boolean;
  send_tool_calls: boolean;
}

/** The settings file, checked, with the defaults filled in. */
export interface Settings {
  /** Where the file is, or would be. Relative paths in it start from its folder. */
  file: string;
  model?: string;
  fallback?: string;
  audit: number;
  decisions: DecisionsSettings;
  /** What `decisions` lacks. It is an error only for a call that would use that section's model. */
  incomplete?: string;
  nudge: NudgeSettings;
  journal: boolean;
}

function settingsFrom(file: string, text: string): Settings {
  const { values, problems } = parseSettings(text);
  const [problem] = problems;
  if (problem && problem.kind !== "incomplete") throw new SettingsError(describeProblem(file, problem));
  const all = new Map(FIELDS.map((field) => [field.name, values.get(field.name) ?? field.default]));
  for (const [name, value] of all) if (value === undefined) all.delete(name);
  const settings: object = {
    file,
    incomplete: problem && describeProblem(file, problem),
    ...Object.fromEntries([...all].filter(([name]) => !name.includes("."))),
    decisions: sectionOf(all, "decisions"),
    nudge: sectionOf(all, "nudge"),
  };
  // Each value has been checked against its field, and the fields are those of `Settings`.
  return settings as Settings;
}

let last: { text: string; settings: Settings } | undefined;

/**
 * The settings as they are now. While the file stays the same, so does the object.
 * Throws a `SettingsError` that names the file and line of a wrong setting.
 */
export function readSettings(): Settings {
  const file = settingsFile();
  const text = textOf(file);
  if (last?.text !== text || last.settings.file !== file) last = { text, settings: settingsFrom(file, text) };
  return last.settings;
}

import { SettingsError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { jsonAt, withJson, withoutJson } from "../text/json-edit.js";
import type { DecisionsSettings } from "./endpoint.js";
import type { SettingValue } from "./fields.js";
import { settingsFile } from "./files.js";
import { describeProblem, type Problem, parseSettings, sectionOf } from "./parse.js";

/** New values by their dotted names. Null takes a setting out. */
export type SettingChanges = Record<string, SettingValue | null>;

type Member = keyof DecisionsSettings;

/** The settings file's text during one save, with what the user should be told. */
export class Draft {
  readonly notes: string[] = [];
  readonly original: string;
  /** The `decisions` section as it was, and the changes to it. */
  readonly before: DecisionsSettings;
  readonly changes: { [Name in Member]?: DecisionsSettings[Name] | null };
  text: string;

  /** Makes the changes, except that a key never goes into this file. */
  constructor(original: string, changes: SettingChanges) {
    this.original = original;
    this.text = original;
    this.refuse("unreadable");
    this.before = this.after();
    this.changes = sectionOf(new Map(Object.entries(changes)), "decisions");
    for (const [name, value] of Object.entries(changes)) this.set(name, name === "decisions.api_key" ? null : value);
  }

  /** The `decisions` section as it is now. */
  after(): DecisionsSettings {
    return sectionOf(parseSettings(this.text).values, "decisions");
  }

  set(name: string, value: SettingValue | null): void {
    const place = name.split(".");
    const section = place.slice(0, -1);
    if (value !== null && !isRecord(jsonAt(this.text, section))) this.text = withJson(this.text, section, {});
    this.text = value === null ? withoutJson(this.text, place) : withJson(this.text, place, value);
  }

  /** Takes out a member of `decisions`, unless this save sets it. */
  takeOut(name: Member, why: string): void {
    if (this.changes[name] !== undefined || this.after()[name] === undefined) return;
    this.set(`decisions.${name}`, null);
    this.notes.push(`took out "decisions.${name}", ${why}`);
  }

  /** Whether the save takes out a member that was there, be it right or wrong. */
  removes(name: Member): boolean {
    return this.changes[name] === null && jsonAt(this.original, ["decisions", name]) !== undefined;
  }

  problem(kind: Problem["kind"], text = this.text): Problem | undefined {
    return parseSettings(text).problems.find((found) => found.kind === kind);
  }

  refuse(kind: Problem["kind"], text = this.text): void {
    const problem = this.problem(kind, text);
    if (problem) throw new SettingsError(describeProblem(settingsFile(), problem));
  }
}

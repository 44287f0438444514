import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import { text as textOf } from "node:stream/consumers";
import type { Command } from "commander";
import { InvalidRequestError, SettingsError } from "../../core/errors.js";
import { changeSettings, knownField, type ListedSetting, listSettings } from "../../settings/edit.js";
import { FIELDS, type Field, type SettingValue } from "../../settings/fields.js";
import { settingsFile } from "../../settings/files.js";
import { parseSpec } from "../../settings/spec.js";
import { columns, print, printJson, warn } from "../render/output.js";

const HIDDEN = "(hidden)";

/** `api_key` will do for `decisions.api_key`, since no other section has one. */
function fieldFor(name: string): Field {
  const alike = FIELDS.filter((field) => `.${field.name}`.endsWith(`.${name}`));
  return alike.length === 1 && alike[0] ? alike[0] : knownField(name);
}

function valueFrom(field: Field, text: string): SettingValue {
  const typed = text.trim();
  if (field.type === "number") return typed === "" || Number.isNaN(Number(typed)) ? typed : Number(typed);
  if (field.type === "boolean" && /^(true|on|yes|false|off|no)$/i.test(typed)) return /^(true|on|yes)$/i.test(typed);
  // On the command line a path starts from the working folder; in the file it would start from the file's.
  const spec = field.secret ? undefined : parseSpec(typed);
  if (typeof spec !== "object") return typed;
  if (spec.kind === "learned" && existsSync(spec.path)) return resolve(spec.path);
  return spec.kind === "local" && spec.reader?.startsWith(".") ? `local/${resolve(spec.reader)}` : typed;
}

const shownValue = (setting: ListedSetting): SettingValue | undefined =>
  setting.secret && setting.isSet ? HIDDEN : (setting.value ?? setting.default);

function failOn(problems: readonly string[]): void {
  for (const problem of problems.slice(0, -1)) warn(problem);
  const last = problems.at(-1);
  if (last !== undefined) throw new SettingsError(last);
}

function list(json: boolean): void {
  const { settings, problems } = listSettings();
  const row = (setting: ListedSetting): string[] => {
    const value = shownValue(setting);
    return [
      setting.name,
      value === undefined ? "-" : `${value}${setting.isSet ? "" : " (default)"}`,
      setting.description,
    ];
  };
  if (json) printJson(Object.fromEntries(settings.map((setting) => [setting.name, shownValue(setting) ?? null])));
  else print(columns(settings.map(row)));
  failOn(problems);
}

function get(name: string, json: boolean): void {
  const field = fieldFor(name);
  const { settings, problems } = listSettings();
  failOn(problems);
  const [value] = settings.filter((setting) => setting.name === field.name).map(shownValue);
  if (json) printJson(value ?? null);
  else if (value !== undefined) print(String(value));
  else throw new SettingsError(`"${field.name}" is not set`);
}

async function change(field: Field, value: SettingValue | null, json: boolean): Promise<void> {
  const notes = await changeSettings({ [field.name]: value });
  const shown = field.secret && value !== null ? HIDDEN : value;
  for (const note of notes) warn(note);
  if (json) printJson({ file: settingsFile(), name: field.name, value: shown, notes });
  else print(shown === null ? `${field.name} is not set` : `${field.name} = ${shown}`);
}

/** A secret from stdin, which keeps it out of the shell's history. A terminal does not show what is typed. */
async function readSecret(prompt: string): Promise<string> {
  if (!process.stdin.isTTY) return textOf(process.stdin);
  const silent = createInterface({ input: process.stdin, terminal: true });
  silent.on("SIGINT", () => process.exit(130));
  process.stderr.write(prompt);
  try {
    return await silent.question("");
  } finally {
    silent.close();
    process.stderr.write("\n");
  }
}

async function set(name: string, text: string | undefined, json: boolean): Promise<void> {
  if (name.includes("=")) throw new InvalidRequestError("the name holds an =\nWrite: sayso config set NAME VALUE");
  const field = fieldFor(name);
  const typed = field.secret && (text ?? "-") === "-" ? await readSecret("Key: ") : text;
  if (typed === undefined) throw new InvalidRequestError(`"${field.name}" needs a value\n${field.description}.`);
  await change(field, valueFrom(field, typed), json);
}

export function define(command: Command): void {
  command.option("--json", "print JSON");
  const subcommand = (usage: string, description: string, isDefault = false): Command =>
    command.command(usage, { isDefault }).description(description).option("--json", "print JSON");
  const json = (): boolean => [command, ...command.commands].some((each) => each.opts().json);

  subcommand("list", "show every setting", true).action(() => list(json()));
  subcommand("get <name>", "show one setting").action((name) => get(name, json()));
  subcommand("set <name> [value]", "change one setting; a key that is left out is read from stdin")
    // A key may start with a dash, and the error for an unknown option would print it.
    .allowUnknownOption()
    .action((name, value) => set(name, value, json()));
  subcommand("unset <name>", "take one setting out").action((name) => change(fieldFor(name), null, json()));
  subcommand("path", "show where the settings file is").action(() =>
    json() ? printJson({ file: settingsFile() }) : print(settingsFile()),
  );
}

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf, SettingsError } from "../core/errors.js";
import { configFolder } from "./folders.js";

export const settingsFile = (): string => join(configFolder(), "config.jsonc");

/** Where `sayso config set` keeps keys, so that the settings file can be shared. */
export const keysFile = (): string => join(configFolder(), "keys.json");

/** A small file's text; empty if there is no such file. */
export function textOf(file: string): string {
  try {
    // Most users have none, and an error at each decision is slow.
    if (!statSync(file, { throwIfNoEntry: false })) return "";
    return readFileSync(file, "utf8").replace(/^\uFEFF/, "");
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return "";
    throw new SettingsError(`${file} cannot be read (${codeOf(error)})\nCheck that it is a file, and is yours.`);
  }
}

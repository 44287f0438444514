import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dataFolder } from "../settings/folders.js";

export const nudgeFolder = (): string => join(dataFolder(), "nudge");

// A file of its own rather than a setting, so that the nudge can be switched off while the settings are broken.
const offFile = (): string => join(nudgeFolder(), "off");

/** Read at every stop, so the switch takes effect in running sessions. */
export const isSwitchedOff = (): boolean => statSync(offFile(), { throwIfNoEntry: false }) !== undefined;

export function switchOff(): void {
  mkdirSync(nudgeFolder(), { recursive: true, mode: 0o700 });
  writeFileSync(offFile(), "");
}

export function switchOn(): void {
  rmSync(offFile(), { force: true });
}

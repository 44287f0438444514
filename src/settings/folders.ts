import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { SettingsError } from "../core/errors.js";
import { findPackage } from "./find-package.js";

const fromEnvironment = (name: string): string | undefined => {
  const folder = process.env[name];
  return folder ? resolve(folder) : undefined;
};

/** A container's user may have no home. Like Docker, take the root then, where nobody else can plant settings. */
function home(): string {
  try {
    return homedir() || "/";
  } catch {
    return "/";
  }
}

/** A relative path in the variable does not count, since settings are never read from the working folder. */
function base(variable: string, ...usual: string[]): string {
  const named = process.env[variable];
  return named && isAbsolute(named) ? named : join(home(), ...usual);
}

function platformFolder(kind: "config" | "data"): string {
  const isConfig = kind === "config";
  if (process.platform === "darwin")
    return join(home(), "Library", isConfig ? "Preferences" : "Application Support", "sayso");
  if (process.platform === "win32") {
    return isConfig
      ? join(base("APPDATA", "AppData", "Roaming"), "sayso", "Config")
      : join(base("LOCALAPPDATA", "AppData", "Local"), "sayso", "Data");
  }
  return join(isConfig ? base("XDG_CONFIG_HOME", ".config") : base("XDG_DATA_HOME", ".local", "share"), "sayso");
}

/** Where the settings file and the stored key are. */
export const configFolder = (): string => fromEnvironment("SAYSO_HOME") ?? platformFolder("config");

/** Where the journal and the nudge's state are. */
export const dataFolder = (): string => fromEnvironment("SAYSO_HOME") ?? platformFolder("data");

/** Where the embedded model's weights and runtime are. */
export const modelsFolder = (): string => fromEnvironment("SAYSO_MODELS") ?? join(dataFolder(), "models");

const KEEP_OUT =
  'Install sayso where the bundle runs, and leave it out with serverExternalPackages: ["sayso"] in next.config.js, --external:sayso for esbuild or --external sayso for Bun.';

/** Set by scripts/build.js. */
declare const BUILD_ID: string | undefined;

/** The installed package that this code is from. Another's model process, say, might misread what it is sent. */
function findOwnPackage(): string {
  // A CommonJS bundle has no `import.meta.url`.
  const here = import.meta.url ? dirname(fileURLToPath(import.meta.url)) : __dirname;
  const found = findPackage("sayso", here);
  if (!found) {
    throw new SettingsError(
      `sayso is in a bundle, away from the files that the embedded model, learned files, batches and the journal need\n${KEEP_OUT}`,
    );
  }
  if (typeof BUILD_ID === "undefined" || here.startsWith(found + sep)) return found;
  const idFile = join(found, "dist", "build-id.txt");
  if (existsSync(idFile) && readFileSync(idFile, "utf8") === BUILD_ID) return found;
  throw new SettingsError(`sayso is in a bundle, which was made from another release than ${found}\n${KEEP_OUT}`);
}

let installed: string | undefined;

/** A file of the installed package, such as `dist/cli.js`. A user's bundle holds none of them. */
export function packageFile(path: string): string {
  installed ??= findOwnPackage();
  return join(installed, path);
}

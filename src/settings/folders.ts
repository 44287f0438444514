import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import envPaths from "env-paths";

const fromEnvironment = (name: string): string | undefined => {
  const folder = process.env[name];
  return folder ? resolve(folder) : undefined;
};

const platformFolders = (): { config: string; data: string } => envPaths("sayso", { suffix: "" });

/** Where the settings file and the stored key are. */
export const configFolder = (): string => fromEnvironment("SAYSO_HOME") ?? platformFolders().config;

/** Where the journal and the nudge's state are. */
export const dataFolder = (): string => fromEnvironment("SAYSO_HOME") ?? platformFolders().data;

/** Where the embedded model's weights and runtime are. */
export const modelsFolder = (): string => fromEnvironment("SAYSO_MODELS") ?? join(dataFolder(), "models");

/** A file of the installed package, such as `dist/cli.js`. Found by name, so it survives a user's bundler. */
export function packageFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("sayso/package.json")), path);
}

// What a host's registration is, and the pieces that they share.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { keyVariables } from "../../resolve/describe-model.js";
import type { Place } from "../../text/json-edit.js";
import type { Launcher } from "./launcher.js";
import type { Patch } from "./patches.js";

/** What is installed, and for whom: one project's folder, or else the user. */
export interface Installation extends Launcher {
  project?: string;
}

export interface Registration {
  title: string;
  /** Its command, which is taken as its name too. */
  command: string;
  /** The model that sayso asks in this host while the settings name none. */
  ownModel?: string;
  /** Its plugins do not run on Node, so the judge cannot start the embedded reader there. */
  compiled?: boolean;
  patches(installation: Installation): Patch[];
  /** Where the host lists the packages that its own commands have added. */
  packages?(installation: Installation): { file: string; list: Place };
  /** What the user must still approve, or should know. `keySources` says where the models' keys come from. */
  notes(install: { project?: string; keySources: string }): (string | false | undefined)[];
}

export const folderFrom = (variable: string, ...usual: string[]): string =>
  resolve(process.env[variable] || join(homedir(), ...usual));

/** For a host that withholds what looks like a secret from an MCP server. Only names are ever written. */
export const secretVariables = (): string[] => [
  ...["HOME", "MODEL", "MODELS", "THREADS", "PRECISION"].map((name) => `SAYSO_${name}`),
  ...keyVariables(),
  "HF_TOKEN",
];

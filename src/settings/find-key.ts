import { join } from "node:path";
import { isRecord } from "../core/records.js";
import { parseJson } from "../text/parse-json.js";
import { checkedKey, found, fromPreset, fromVariable, variableName } from "./credentials.js";
import type { Endpoint, Key } from "./endpoint.js";
import { keysFile, settingsFile, textOf } from "./files.js";
import { readKeys } from "./stored-keys.js";

function fromLogin(path: string): Key | undefined {
  const home = process.env.HOME || process.env.USERPROFILE;
  if (!home) return undefined;
  const file = join(home, path);
  const login = parseJson(textOf(file));
  return isRecord(login) ? found(login.apiKey, file) : undefined;
}

function findKey(endpoint: Endpoint): Key | undefined {
  const { key, keyVariable, origin, preset, presetKey } = endpoint;
  const named =
    found(key, '"api_key"') ??
    (keyVariable === undefined ? undefined : fromVariable(keyVariable)) ??
    found(readKeys().keys.get(origin), keysFile());
  if (named || keyVariable !== undefined || presetKey === "never") return named;
  return fromPreset(endpoint) ?? (preset.login && fromLogin(preset.login.file));
}

/** How to give this endpoint a key. */
export function keyFix({ keyVariable, preset, presetKey }: Endpoint): string {
  const variable = keyVariable ?? (presetKey === "never" ? undefined : preset.keyVariables[0]);
  const elsewhere = `variable with "api_key_env" in ${settingsFile()}`;
  if (variable === undefined) return `Store one with \`sayso config set decisions.api_key\`, or name a ${elsewhere}.`;
  const login = preset.login && keyVariable === undefined ? `, run \`${preset.login.command}\`` : "";
  return `Set ${variableName(variable)}${login}, or name another ${elsewhere}.`;
}

/** The key to send now, or undefined for an endpoint that is asked without. Throws if one is needed and none will do. */
export const keyFor = (endpoint: Endpoint): Key | undefined => checkedKey(endpoint, findKey(endpoint), keyFix);

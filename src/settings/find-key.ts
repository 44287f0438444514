import { join } from "node:path";
import { DecisionModelError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { parseJson } from "../text/parse-json.js";
import type { Endpoint, Key } from "./endpoint.js";
import { keysFile, settingsFile, textOf } from "./files.js";
import { checkKey, readKeys } from "./stored-keys.js";

function found(value: unknown, source: string): Key | undefined {
  return typeof value === "string" && value.trim() !== "" ? { value: value.trim(), source } : undefined;
}

/** People paste the key itself where its variable's name belongs, so only what looks like a name is shown. */
const variableName = (name: string): string =>
  name.split("_").every((word) => /^([A-Z\d]{0,16}|[A-Z]?[a-z]{1,16}\d?)$/.test(word))
    ? name
    : 'the variable that "api_key_env" names';

const fromVariable = (name: string): Key | undefined => found(process.env[name], variableName(name));

function fromLogin(path: string): Key | undefined {
  const home = process.env.HOME || process.env.USERPROFILE;
  if (!home) return undefined;
  const file = join(home, path);
  const login = parseJson(textOf(file));
  return isRecord(login) ? found(login.apiKey, file) : undefined;
}

function findKey({ key, keyVariable, origin, preset, presetKey }: Endpoint): Key | undefined {
  const named =
    found(key, '"api_key"') ??
    (keyVariable === undefined ? undefined : fromVariable(keyVariable)) ??
    found(readKeys().keys.get(origin), keysFile());
  if (named || keyVariable !== undefined || presetKey === "never") return named;
  return preset.keyVariables.map(fromVariable).find(Boolean) ?? (preset.login && fromLogin(preset.login.file));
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
export function keyFor(endpoint: Endpoint): Key | undefined {
  const key = findKey(endpoint);
  if (!key && (endpoint.presetKey === "required" || endpoint.keyVariable !== undefined)) {
    throw new DecisionModelError(`no key for ${endpoint.url}\n${keyFix(endpoint)}`, { kind: "auth" });
  }
  const problem = key && checkKey(key.value);
  if (problem) throw new DecisionModelError(`the key in ${key.source} ${problem}`, { kind: "auth" });
  return key;
}

/** The endpoint's URL with the user's account in it, where the host needs one. */
export function urlOf({ url, preset: { accountVariable } }: Endpoint): string {
  if (accountVariable === undefined || !url.includes("{account}")) return url;
  const account = process.env[accountVariable]?.trim() ?? "";
  if (/^[\w-]+$/.test(account)) return url.replace("{account}", account);
  throw new DecisionModelError(`no account id for ${url}\nSet ${accountVariable}.`, { kind: "auth" });
}

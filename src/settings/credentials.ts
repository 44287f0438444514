// What every runtime can do about a key and an account. find-key.ts adds the places on the disk.
import { DecisionModelError } from "../core/errors.js";
import type { Endpoint, Key } from "./endpoint.js";

/** A browser has no `process`, and nor do some workers. */
const variable = (name: string): string | undefined => globalThis.process?.env?.[name];

export function found(value: unknown, source: string): Key | undefined {
  return typeof value === "string" && value.trim() !== "" ? { value: value.trim(), source } : undefined;
}

/** People paste the key itself where its variable's name belongs, so only what looks like a name is shown. */
export const variableName = (name: string): string =>
  name.split("_").every((word) => /^([A-Z\d]{0,16}|[A-Z]?[a-z]{1,16}\d?)$/.test(word))
    ? name
    : 'the variable that "api_key_env" names';

export const fromVariable = (name: string): Key | undefined => found(variable(name), variableName(name));

/** The key in the provider's usual variable, if this endpoint may have it. */
export const fromPreset = ({ preset, presetKey }: Endpoint): Key | undefined =>
  presetKey === "never" ? undefined : preset.keyVariables.map(fromVariable).find(Boolean);

/** What is wrong with a key that could not be sent in a header, if anything. */
export const checkKey = (key: string): string | undefined =>
  /^[!-~]+$/.test(key.trim())
    ? undefined
    : "is malformed: it holds a space, a line break or a character outside ASCII\nCopy it again.";

/** The key to send, or undefined for an endpoint that is asked without. Throws if one is needed and this will not do. */
export function checkedKey(endpoint: Endpoint, key: Key | undefined, fix: (of: Endpoint) => string): Key | undefined {
  if (!key && (endpoint.presetKey === "required" || endpoint.keyVariable !== undefined)) {
    throw new DecisionModelError(`no key for ${endpoint.url}\n${fix(endpoint)}`, { kind: "auth" });
  }
  const problem = key && checkKey(key.value);
  if (problem) throw new DecisionModelError(`the key in ${key.source} ${problem}`, { kind: "auth" });
  return key;
}

/** The endpoint's URL with the user's account in it, where the host needs one. */
export function urlOf({ url, preset: { accountVariable } }: Endpoint): string {
  if (accountVariable === undefined || !url.includes("{account}")) return url;
  const account = variable(accountVariable)?.trim() ?? "";
  if (/^[\w-]+$/.test(account)) return url.replace("{account}", account);
  throw new DecisionModelError(
    `no account id for ${url}\nSet ${accountVariable}, or give the whole URL as the endpoint.`,
    { kind: "auth" },
  );
}

// In `sayso/edge`, this takes the place of hosted.ts.
import type { DecisionModel } from "../core/model.js";
import { endpointModel } from "../models/hosted/index.js";
import { checkedKey, found, fromPreset, fromVariable, urlOf, variableName } from "../settings/credentials.js";
import type { Endpoint, Key } from "../settings/endpoint.js";

function findKey(endpoint: Endpoint): Key | undefined {
  const { key, keyVariable } = endpoint;
  return found(key, "apiKey") ?? (keyVariable === undefined ? fromPreset(endpoint) : fromVariable(keyVariable));
}

function keyFix({ keyVariable, preset, presetKey }: Endpoint): string {
  const variable = keyVariable ?? (presetKey === "never" ? undefined : preset.keyVariables[0]);
  return `Give hostedModel() an apiKey${variable ? `, or set ${variableName(variable)} where there is a process.env` : ""}.`;
}

/** An endpoint's model, with the key that it was given or that the runtime's variables hold. */
export const hostedAt = (endpoint: Endpoint): DecisionModel =>
  endpointModel(endpoint, {
    url: () => urlOf(endpoint),
    key: () => checkedKey(endpoint, findKey(endpoint), keyFix),
    keyFix: () => keyFix(endpoint),
    fetch: (url, init) => fetch(url, init),
  });

// What follows from a save that changes where requests go: no setting or key is carried to another place.
import { InvalidRequestError } from "../core/errors.js";
import { jsonAt } from "../text/json-edit.js";
import type { Draft } from "./draft.js";
import { endpointOf, hasOwnEndpoint, namesProvider } from "./endpoint.js";
import { keysFile } from "./files.js";
import { PRESETS } from "./providers.js";
import { parseSpec } from "./spec.js";

import { readKeys, type StoredKeys } from "./stored-keys.js";

/** Beside an endpoint of one's own, a provider and its specs led there. Left behind, they would lead to the vendor. */
function dropProvider(draft: Draft, why: string): void {
  const { provider } = endpointOf(draft.after());
  draft.takeOut("provider", why);
  for (const name of ["model", "fallback", "nudge.model"]) {
    const [was, is] = [draft.original, draft.text].map((text) => jsonAt(text, name.split(".")));
    const spec = typeof is === "string" && is === was && parseSpec(is);
    if (typeof spec !== "object" || spec.kind !== "hosted" || spec.provider !== provider) continue;
    draft.set(name, null);
    draft.notes.push(`took out "${name}", ${why}`);
  }
}

/** Takes out the settings that belonged to the provider or endpoint which the save leaves. */
export function dropLeftovers(draft: Draft): void {
  const { before, changes } = draft;
  const { provider, endpoint } = draft.after();
  const { provider: last, preset, origin } = endpointOf(before);
  const endpointGone = draft.removes("endpoint") && (!provider || !before.endpoint || hasOwnEndpoint(before));
  if (endpointGone || (draft.removes("provider") && !endpoint)) {
    const why = `which belonged to the ${endpointGone ? "endpoint" : "provider"}`;
    for (const name of ["model", "wire", "api_key_env"] as const) draft.takeOut(name, why);
    if (endpointGone && provider && !changes.provider) dropProvider(draft, why);
  } else if (changes.provider && hasOwnEndpoint(before)) {
    if (!changes.endpoint) draft.notes.push(`requests still go to ${endpoint}, until "decisions.endpoint" is unset`);
  } else if (changes.provider && endpointOf({ provider }).provider !== last) {
    // These only repeat the last preset, and would keep the user with it.
    const why = "which belonged to the last provider";
    draft.takeOut("endpoint", why);
    if (before.wire === PRESETS[last].wire) draft.takeOut("wire", why);
    if (before.model === preset.model) draft.takeOut("model", why);
  }
  if (endpointOf(draft.after()).origin !== origin) draft.takeOut("api_key_env", "which named the last endpoint's key");
}

function store(draft: Draft, { keys }: StoredKeys, origin: string, key: string): void {
  const replaced = keys.has(origin) && keys.get(origin) !== key.trim() ? ", in place of the last one" : "";
  keys.set(origin, key.trim());
  draft.notes.push(`the key is now in ${keysFile()}${replaced}, and is sent to ${origin} only`);
}

function remove(draft: Draft, { keys }: StoredKeys, origin: string | undefined): void {
  const others = [...keys.keys()].filter((other) => other !== origin);
  if (origin === undefined && others.length > 0) {
    const fix = `Set the provider or endpoint whose key should go. Keys are stored for ${others.join(", ")}.`;
    throw new InvalidRequestError(`no provider is named, so no key was deleted\n${fix}`);
  }
  if (origin === undefined) return;
  const found = keys.delete(origin) || draft.before.api_key !== undefined;
  draft.notes.push(found ? `deleted the key for ${origin}` : `no key is stored for ${origin}`);
  if (others.length > 0) draft.notes.push(`a key is still stored for ${others.join(", ")}`);
}

/**
 * The keys file as the save leaves it, if it has to be written. A new key is for the endpoint as it will be. One that
 * is removed, or was typed into the settings, is for the endpoint as it was: `shown`, if the user saw it named.
 */
export function settleKeys(draft: Draft, shown?: string): StoredKeys | undefined {
  const { before, changes } = draft;
  const { api_key: key } = changes;
  const redirects = changes.provider !== undefined || changes.endpoint !== undefined;
  // A mistyped provider or endpoint would bind a key to the wrong origin, or delete the wrong one.
  if (key !== undefined) draft.refuse("wrong");
  if (redirects && (key === null || before.api_key)) draft.refuse("wrong", draft.original);
  const typed = draft.problem("wrong") ? undefined : before.api_key;
  if (!redirects && !typed && key === undefined) return undefined;

  const stored = readKeys();
  const asRead = JSON.stringify([[...stored.keys], stored.left]);
  const was = namesProvider(before) ? endpointOf(before).origin : undefined;
  draft.set("decisions.api_key", null);
  const { origin } = endpointOf(draft.after());
  const unsets = (draft.removes("provider") || draft.removes("endpoint")) && !changes.provider && !changes.endpoint;
  const leaves = was !== origin || (unsets && !namesProvider(draft.after()));
  if (key === null) remove(draft, stored, shown ?? (redirects || typed ? was : (stored.left ?? was)));
  else if (was && typed && (leaves || !key)) store(draft, stored, was, typed);
  else if (was && leaves && stored.keys.has(was)) draft.notes.push(`the stored key stays with ${was}`);
  if (key && (!was || leaves) && !namesProvider(draft.after())) {
    const fix = "Set decisions.provider or decisions.endpoint first, since a key is kept for one endpoint only.";
    throw new InvalidRequestError(`no provider is named, so the key was not stored\n${fix}`);
  }
  if (key) store(draft, stored, origin, key);
  if (key || (typed && key === undefined && !leaves)) {
    draft.takeOut("api_key_env", "so that this key is used");
    // Only the key setting said where requests go. A provider in its place would outlast any later endpoint.
    if (!namesProvider(draft.after())) draft.set("decisions.endpoint", endpointOf(before).url);
  }
  if (key !== undefined || changes.provider || changes.endpoint) stored.left = undefined;
  else if (leaves && stored.keys.size > 0) stored.left ??= was;
  return JSON.stringify([[...stored.keys], stored.left]) === asRead ? undefined : stored;
}

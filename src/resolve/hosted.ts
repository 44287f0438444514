import { SettingsError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { endpointModel } from "../models/hosted/index.js";
import { urlOf } from "../settings/credentials.js";
import { type Endpoint, endpointOf } from "../settings/endpoint.js";
import { checkEndpoint } from "../settings/fields.js";
import { keyFix, keyFor } from "../settings/find-key.js";
import { fetchByProxy, isLoopback, namesProxy } from "../settings/proxy.js";

/** How long Node's own `fetch` waits for a reply. */
const BUILT_IN_WAIT_SECONDS = 300;

/** An endpoint's model, with this machine's keys and proxy. undici, being slow to load, is used only where it must be. */
export const hostedAt = (endpoint: Endpoint): DecisionModel =>
  endpointModel(endpoint, {
    url: () => urlOf(endpoint),
    key: () => keyFor(endpoint),
    keyFix: () => keyFix(endpoint),
    fetch: (url, init) =>
      namesProxy() || endpoint.timeoutSeconds >= BUILT_IN_WAIT_SECONDS ? fetchByProxy(url, init) : fetch(url, init),
  });

export interface CommandCodeOptions {
  /** Takes the place of `https://api.commandcode.ai`, and gets its key. A loopback one needs none. */
  apiRoot?: string;
  model?: string;
}

/** Jev at Command Code, on that host's own key. */
export function commandCodeModel({ apiRoot, model }: CommandCodeOptions = {}): DecisionModel {
  const section = { provider: "commandcode", model };
  const usual = endpointOf(section);
  if (apiRoot === undefined) return hostedAt(usual);
  const problem = checkEndpoint(apiRoot);
  if (problem) throw new SettingsError(`the API root ${problem}`);
  const endpoint = apiRoot.replace(/\/+$/, "") + new URL(usual.url).pathname;
  return hostedAt({
    ...endpointOf({ ...section, endpoint }),
    presetKey: isLoopback(apiRoot) ? "optional" : "required",
  });
}

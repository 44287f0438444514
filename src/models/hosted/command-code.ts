import { SettingsError } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";
import { endpointOf } from "../../settings/endpoint.js";
import { checkEndpoint } from "../../settings/fields.js";
import { endpointModel } from "./index.js";

export interface CommandCodeOptions {
  /** Takes the place of `https://api.commandcode.ai`, and gets its key. A loopback one needs none. */
  apiRoot?: string;
  model?: string;
  timeoutSeconds?: number;
}

/** Jev at Command Code, on that host's own key. */
export function commandCodeModel({ apiRoot, model, timeoutSeconds }: CommandCodeOptions = {}): DecisionModel {
  const section = { provider: "commandcode", model, timeout_seconds: timeoutSeconds };
  const usual = endpointOf(section);
  if (apiRoot === undefined) return endpointModel(usual);
  const problem = checkEndpoint(apiRoot);
  if (problem) throw new SettingsError(`the API root ${problem}`);
  const loopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(apiRoot).hostname);
  const endpoint = apiRoot.replace(/\/+$/, "") + new URL(usual.url).pathname;
  return endpointModel({ ...endpointOf({ ...section, endpoint }), presetKey: loopback ? "optional" : "required" });
}

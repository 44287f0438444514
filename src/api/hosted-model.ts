import { checkingRequests } from "../core/ask.js";
import { checkMembers } from "../core/check-questions.js";
import { SettingsError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { madeOf } from "../resolve/makeup.js";
import { withFetch } from "../resolve/with-fetch.js";
import { chatLack, type DecisionsSettings, endpointOf, hasOwnEndpoint } from "../settings/endpoint.js";
import { checkField, fieldNamed } from "../settings/fields.js";
import type { ClientWire, ProviderName } from "../settings/providers.js";

/** The `decisions` section of the settings file, in code. */
export interface HostedModelOptions {
  /** A preset for the rest; `openai` by default. */
  provider?: ProviderName;
  /** The whole URL of an endpoint of your own, which needs `model` too. */
  endpoint?: string;
  /** By default the preset's. It is never guessed from the path. `chat` asks a chat model. */
  wire?: ClientWire;
  /** The vendor's id of the model. */
  model?: string;
  apiKey?: string;
  /** The environment variable that holds the key. */
  apiKeyEnv?: string;
  /** From 1 to 600, for the request and its whole reply. 120 by default. */
  timeoutSeconds?: number;
  /** Sends the requests, in place of the built-in `fetch` and any proxy. */
  fetch?: typeof fetch;
}

const SETTING_OF = {
  provider: "provider",
  endpoint: "endpoint",
  wire: "wire",
  model: "model",
  apiKey: "api_key",
  apiKeyEnv: "api_key_env",
  timeoutSeconds: "timeout_seconds",
} satisfies Record<string, keyof DecisionsSettings>;

function sectionFrom(options: HostedModelOptions): DecisionsSettings {
  const given = new Map(Object.entries({ ...options, apiKey: options.apiKey || undefined }));
  const members = Object.entries(SETTING_OF).map(([option, setting]) => {
    const field = fieldNamed(`decisions.${setting}`);
    const value = given.get(option);
    const problem = field && value !== undefined && checkField(field, value);
    if (problem) throw new SettingsError(`${option} of hostedModel() ${problem}`);
    return [setting, value];
  });
  return Object.fromEntries(members);
}

/**
 * A vendor's model, or any endpoint that speaks one of the wires. It makes one attempt a call.
 * @example hostedModel({ endpoint: "http://gpu-box:8000/v1/systemone", wire: "systemone", model: "clef" })
 */
export function hostedModel(options: HostedModelOptions): DecisionModel {
  checkMembers(options, [...Object.keys(SETTING_OF), "fetch"], "the argument of hostedModel()");
  const section = sectionFrom(options);
  if (hasOwnEndpoint(section) && section.model === undefined) {
    throw new SettingsError('an endpoint of your own needs a "model"\nGive the name that the server knows it by.');
  }
  // As when it comes from a variable that is not set. The text was not meant for OpenAI.
  if ("endpoint" in options && section.endpoint === undefined && section.provider === undefined) {
    throw new SettingsError('endpoint of hostedModel() is undefined\nGive its URL, or name a "provider".');
  }
  const lack = chatLack(section);
  if (lack) throw new SettingsError(lack);
  const endpoint = endpointOf(section);
  const { fetch } = options;
  let loaded: Promise<DecisionModel> | undefined;
  const model = checkingRequests<DecisionModel>({
    id: endpoint.id,
    info: { local: false, pricePerToken: endpoint.pricePerToken },
    limits: endpoint.limits,
    async decide(request, call) {
      // Not before, so that importing sayso stays quick.
      loaded ??= import("../resolve/hosted.js").then(({ hostedAt }) => withFetch(hostedAt(endpoint), fetch));
      return (await loaded).decide(request, call);
    },
  });
  return madeOf(model, { marks: [endpoint.id, endpoint.url, endpoint.wire] });
}

import type { ModelLimits } from "../core/model.js";
import { PRESETS, type Preset, type ProviderName, pricePerToken, providerNamed, type WireName } from "./providers.js";

/** The `decisions` section, as the settings file spells it. */
export interface DecisionsSettings {
  provider?: string;
  endpoint?: string;
  wire?: WireName;
  model?: string;
  api_key_env?: string;
  api_key?: string;
  timeout_seconds?: number;
}

/** Where a hosted model's requests go, and where its key may come from. It holds no key but one that was given. */
export interface Endpoint {
  /** `PROVIDER/MODEL`, or `HOST/MODEL` for an endpoint of the user's own. */
  id: string;
  provider: ProviderName;
  preset: Preset;
  url: string;
  origin: string;
  wire: WireName;
  model?: string;
  /** In US dollars, where the list price is known. */
  pricePerToken?: number;
  timeoutSeconds: number;
  /** Of one call. Any number of questions will do, since they are split over requests. */
  limits: ModelLimits;
  /** Whether the preset's own key may be sent: `required` at the preset's origin, `never` elsewhere. */
  presetKey: "required" | "optional" | "never";
  keyVariable?: string;
  key?: string;
}

export interface Key {
  value: string;
  /** Where it was found, in words that can be shown. */
  source: string;
}

export const DEFAULT_TIMEOUT_SECONDS = 120;

const providerOf = ({ provider }: DecisionsSettings): ProviderName => providerNamed(provider ?? "") ?? "openai";

/** Whether the section says where text goes. A model, a wire or a time-out alone does not. */
export function namesProvider({ provider, endpoint, api_key, api_key_env }: DecisionsSettings): boolean {
  return (provider ?? endpoint ?? api_key ?? api_key_env) !== undefined;
}

export function hasOwnEndpoint(section: DecisionsSettings): boolean {
  return section.endpoint !== undefined && new URL(section.endpoint).href !== PRESETS[providerOf(section)].url;
}

/** A checked section, with its preset filling the rest. */
export function endpointOf(section: DecisionsSettings): Endpoint {
  const provider = providerOf(section);
  const preset = PRESETS[provider];
  const { href, origin, host } = new URL(section.endpoint ?? preset.url);
  const atHome = preset.url.startsWith(`${origin}/`);
  const model = section.model ?? preset.model;
  return {
    id: `${atHome ? provider : host}/${model ?? "default"}`,
    provider,
    preset,
    url: section.endpoint === undefined ? preset.url : href,
    origin,
    wire: section.wire ?? preset.wire,
    model,
    pricePerToken: pricePerToken(model),
    timeoutSeconds: section.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS,
    limits: { options: preset.limits.options, levels: preset.limits.levels },
    presetKey: atHome && preset.keyVariables.length > 0 ? "required" : "never",
    keyVariable: section.api_key_env,
    key: section.api_key,
  };
}

/**
 * The endpoint of the spec `provider/model`. The section's endpoint and key apply only if it is about that provider:
 * an endpoint that names no provider is not OpenAI's, although it takes that preset.
 */
export function endpointOfSpec(provider: ProviderName, model: string, section: DecisionsSettings): Endpoint {
  const same = providerOf(section) === provider && (section.provider !== undefined || !hasOwnEndpoint(section));
  const inherited = same && namesProvider(section) ? section : { timeout_seconds: section.timeout_seconds };
  return endpointOf({ ...inherited, provider, model });
}

import type { ModelLimits } from "../core/model.js";
import {
  CHAT_LIMITS,
  type ChatDialect,
  type ClientWire,
  PLAIN_CHAT,
  PRESETS,
  type Preset,
  type ProviderName,
  pricePerToken,
  providerNamed,
} from "./providers.js";

/** The `decisions` section, as the settings file spells it. */
export interface DecisionsSettings {
  provider?: string;
  endpoint?: string;
  wire?: ClientWire;
  model?: string;
  api_key_env?: string;
  api_key?: string;
  timeout_seconds?: number;
}

/** Where a hosted model's requests go, and where its key may come from. It holds no key but one that was given. */
export interface Endpoint {
  /** `PROVIDER/MODEL`, or `HOST/MODEL` for an endpoint of the user's own; after `chat:` where a spec would be. */
  id: string;
  provider: ProviderName;
  preset: Preset;
  url: string;
  origin: string;
  wire: ClientWire;
  /** Set on the chat wire. */
  chat?: ChatDialect;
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

const OLLAMA_PORT = new URL(PRESETS.ollama.url).port;

const providerOf = ({ provider }: DecisionsSettings): ProviderName => providerNamed(provider ?? "") ?? "openai";

/** Whether the section says where text goes. A model, a wire or a time-out alone does not. */
export function namesProvider({ provider, endpoint, api_key, api_key_env }: DecisionsSettings): boolean {
  return (provider ?? endpoint ?? api_key ?? api_key_env) !== undefined;
}

/** The provider's preset, as it is for the section's wire. */
function presetOf(section: DecisionsSettings): Preset {
  const preset = PRESETS[providerOf(section)];
  if (section.wire !== "chat") return preset;
  return { ...preset, url: preset.chat?.url ?? preset.url, wire: "chat", model: undefined, limits: CHAT_LIMITS };
}

/** What the chat wire lacks in a section, if anything, and the fix on a second line. */
export function chatLack(section: DecisionsSettings): string | undefined {
  const { wire, chat } = presetOf(section);
  if (wire !== "chat") return undefined;
  if (!chat && section.endpoint === undefined)
    return `${providerOf(section)} has no chat endpoint that sayso knows\nGive its URL as the "endpoint", or leave out the "wire".`;
  return section.model === undefined
    ? 'the chat wire needs a "model"\nGive the name that the host knows it by.'
    : undefined;
}

export function hasOwnEndpoint(section: DecisionsSettings): boolean {
  return section.endpoint !== undefined && new URL(section.endpoint).href !== presetOf(section).url;
}

/** A checked section, with its preset filling the rest. */
export function endpointOf(section: DecisionsSettings): Endpoint {
  const provider = providerOf(section);
  const preset = presetOf(section);
  const { href, origin, host, port } = new URL(section.endpoint ?? preset.url);
  const atHome = preset.url.startsWith(`${origin}/`);
  const model = section.model ?? preset.model;
  const wire = section.wire ?? preset.wire;
  const prefix = wire === "chat" && !(atHome && PRESETS[provider].wire === "chat") ? "chat:" : "";
  // An endpoint that names no provider takes OpenAI's preset, but need not take its parameters.
  const plain = { ...PLAIN_CHAT, cutsSilently: port === OLLAMA_PORT };
  const dialect = ((atHome || section.provider) && preset.chat) || plain;
  return {
    id: `${prefix}${atHome ? provider : host}/${model ?? "default"}`,
    provider,
    preset,
    url: section.endpoint === undefined ? preset.url : href,
    origin,
    wire,
    chat: wire === "chat" ? dialect : undefined,
    model,
    // The list prices are those of the decision endpoints.
    pricePerToken: wire === "chat" ? undefined : pricePerToken(model),
    timeoutSeconds: section.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS,
    limits: { options: preset.limits.options, levels: preset.limits.levels },
    presetKey: atHome && preset.keyVariables.length > 0 ? "required" : "never",
    keyVariable: section.api_key_env,
    key: section.api_key,
  };
}

/** A section about the same server's chat endpoint in place of its decision endpoint, or the other way round. */
function withOtherWire(section: DecisionsSettings, chat: boolean): DecisionsSettings {
  const wire = chat ? "chat" : PRESETS[providerOf(section)].wire;
  const path = chat ? "/chat/completions" : wire === "systemone" ? "/systemone" : "/decisions";
  const own = hasOwnEndpoint(section) ? section.endpoint : undefined;
  return { ...section, wire, endpoint: own?.replace(/\/(systemone|decisions|chat\/completions)\/?$/, path) };
}

/**
 * The endpoint of the spec `provider/model`. The section's endpoint and key apply only if it is about that provider:
 * an endpoint that names no provider is not OpenAI's, although it takes that preset.
 */
export function endpointOfSpec(
  { provider, model, chat }: { provider: ProviderName; model: string; chat: boolean },
  section: DecisionsSettings,
): Endpoint {
  const same = providerOf(section) === provider && (section.provider !== undefined || !hasOwnEndpoint(section));
  const inherited = same && namesProvider(section) ? section : { timeout_seconds: section.timeout_seconds };
  const named = { ...inherited, provider, model };
  return endpointOf((presetOf(named).wire === "chat") === chat ? named : withOtherWire(named, chat));
}

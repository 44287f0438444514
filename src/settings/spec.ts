import { SettingsError } from "../core/errors.js";
import { quote, suggest } from "../core/suggest.js";
import { PRESETS, PROVIDER_NAMES, type ProviderName, providerNamed } from "./providers.js";

export type Spec =
  | { kind: "local"; reader?: string }
  | { kind: "learned"; path: string }
  | { kind: "hosted"; provider: ProviderName; model: string; chat: boolean };

const FORMS =
  'A spec is "local", PROVIDER/MODEL such as "typesafe/jev-latest", chat:PROVIDER/MODEL, or the path of a .sayso.json file.';

function chatSpec(spec: string): Spec | string {
  const [first = "", ...rest] = spec.split("/");
  const [provider, model] = [providerNamed(first), rest.join("/")];
  const hosts = PROVIDER_NAMES.filter((name) => PRESETS[name].chat);
  if (!provider || !hosts.includes(provider)) return `names no provider of chat models\n${suggest(first, hosts)}`;
  if (!model) return `names no model of ${provider}\nWrite "chat:${provider}/MODEL".`;
  return { kind: "hosted", provider, model, chat: true };
}

/** What a spec names, or else what is wrong with it: the end of a sentence, and the fix on a second line. */
export function parseSpec(text: string): Spec | string {
  const spec = text.trim();
  if (/\.sayso\.json$/i.test(spec)) return { kind: "learned", path: spec };
  if (spec.includes("://")) return 'is a URL, not a spec\nPut an endpoint of your own in "decisions.endpoint".';
  if (/^chat:/i.test(spec)) return chatSpec(spec.slice("chat:".length));
  const [first = "", ...rest] = spec.split("/");
  const model = rest.join("/");
  if (first.toLowerCase() === "local") return { kind: "local", reader: model || undefined };
  const provider = providerNamed(first);
  if (provider && model) return { kind: "hosted", provider, model, chat: PRESETS[provider].wire === "chat" };
  if (provider) return `names no model of ${provider}\nWrite "${provider}/${PRESETS[provider].model ?? "MODEL"}".`;
  if (model && !/\.json$/i.test(spec)) {
    return `names an unknown provider, ${quote(first)}\n${suggest(first, ["local", ...PROVIDER_NAMES])}`;
  }
  const owner = PROVIDER_NAMES.find((name) => PRESETS[name].model === spec);
  return `names no model\n${owner ? `Did you mean "${owner}/${spec}"?` : FORMS}`;
}

/** What a spec names. `place` is how the error for a wrong one speaks of it. */
export function checkedSpec(text: string, place: string): Spec {
  const named = parseSpec(text);
  if (typeof named !== "string") return named;
  // A URL is not repeated, since it may hold a key.
  throw new SettingsError(`${place} ${text.includes("://") ? "" : `${quote(text)} `}${named}`);
}

import type { ModelLimits } from "../core/model.js";

/** The wires that sayso serves as well as asks. */
export const WIRE_NAMES = ["systemone", "decisions"] as const;
export type WireName = (typeof WIRE_NAMES)[number];

export const CLIENT_WIRES = [...WIRE_NAMES, "google", "chat"] as const;
export type ClientWire = (typeof CLIENT_WIRES)[number];

/** What a host's chat requests hold at first. Whatever a model turns down is left out from then on. */
export interface ChatDialect {
  /** How many log probabilities to ask for. With 0, the model states its probabilities. */
  topLogprobs: number;
  /** In place of `max_tokens`. */
  lengthField?: "max_completion_tokens";
  /** The members that switch thinking off. */
  noThinking?: object;
  /** Further members of every request. */
  always?: object;
  /** Further members of a request for log probabilities. */
  withLogprobs?: object;
  /** The model takes no JSON schema. */
  noSchema?: boolean;
  /** The host cuts a prompt that is longer than the model's context, and answers as if it had not. */
  cutsSilently?: boolean;
}

/** What sayso knows of one host. */
export interface Preset {
  /** May hold `{account}`, which `accountVariable` fills. */
  url: string;
  wire: ClientWire;
  /** Its chat endpoint, if it has one. */
  chat?: ChatDialect & { url: string };
  /** The model that answers when none is named. Without one, the server picks. */
  model?: string;
  /** Where the key is looked for, in order. A host with none is asked without a key. */
  keyVariables: readonly string[];
  /** A JSON file in the home folder whose `apiKey` is the key, and the command that writes it. */
  login?: { file: string; command: string };
  accountVariable?: string;
  /** What one request may hold. */
  limits: Required<ModelLimits>;
  /** The question names that the host accepts, where it is particular. */
  questionNames?: RegExp;
  /** The host wants a predicate's `true` and `false` together or not at all. */
  bothSides?: boolean;
  /** On the Decisions wire, the host takes no JSON parts. */
  textOnly?: boolean;
  /** For a host that wants the request elsewhere, or wrapped, according to the model. */
  route?(url: string, model: string, body: object): { url: string; body: object };
}

const JEV_LIMITS = { questions: 512, options: 255, levels: 10 };
const LUNA_LIMITS = { questions: 400, options: 255, levels: 10 };
const LETTERED_LIMITS = { questions: 64, options: 26, levels: 10 };

/** A score's levels each need a letter. A choice with more options is asked in groups. */
export const CHAT_LIMITS = { questions: 1024, options: 255, levels: 25 };

/** What nearly any chat endpoint takes. */
export const PLAIN_CHAT: ChatDialect = { topLogprobs: 20 };
const NO_EFFORT = { reasoning_effort: "none" };
const NO_TEMPLATE_THINKING = { chat_template_kwargs: { enable_thinking: false } };

const chatAt = (base: string, dialect?: Partial<ChatDialect>): ChatDialect & { url: string } => ({
  url: `${base}/chat/completions`,
  ...PLAIN_CHAT,
  ...dialect,
});

function chatOnly(base: string, keyVariables: string[], dialect?: Partial<ChatDialect>): Preset {
  const chat = chatAt(base, dialect);
  return { url: chat.url, wire: "chat", chat, keyVariables, limits: CHAT_LIMITS };
}

const ROWS = {
  typesafe: {
    url: "https://api.typesafe.ai/v1/systemone",
    wire: "systemone",
    model: "jev-latest",
    keyVariables: ["TYPESAFE_API_KEY", "TYPESAFE_AI_API_KEY"],
    limits: JEV_LIMITS,
  },
  openai: {
    url: "https://api.openai.com/v1/decisions",
    wire: "decisions",
    model: "gpt-6-luna",
    keyVariables: ["OPENAI_API_KEY"],
    limits: LUNA_LIMITS,
    chat: chatAt("https://api.openai.com/v1", { lengthField: "max_completion_tokens", noThinking: NO_EFFORT }),
  },
  google: {
    url: "https://generativelanguage.googleapis.com/v1beta/decisions",
    wire: "google",
    model: "gemini-decision-1",
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
    limits: { questions: 1000, options: 255, levels: 255 },
    questionNames: /^[\w-]{1,64}$/,
    chat: chatAt("https://generativelanguage.googleapis.com/v1beta/openai", { topLogprobs: 0 }),
  },
  anthropic: chatOnly("https://api.anthropic.com/v1", ["ANTHROPIC_API_KEY"], { topLogprobs: 0 }),
  groq: chatOnly("https://api.groq.com/openai/v1", ["GROQ_API_KEY"], { topLogprobs: 0 }),
  openrouter: {
    url: "https://openrouter.ai/api/v1/systemone",
    wire: "systemone",
    model: "~typesafe/jev-latest",
    keyVariables: ["OPENROUTER_API_KEY"],
    limits: LUNA_LIMITS,
    bothSides: true,
    chat: chatAt("https://openrouter.ai/api/v1", {
      noThinking: { reasoning: { effort: "none" } },
      // Or else it drops the middle of a prompt that is too long for a small model.
      always: { plugins: [{ id: "context-compression", enabled: false }] },
      // Or else it may pick an upstream that leaves them out.
      withLogprobs: { provider: { require_parameters: true } },
    }),
  },
  vercel: {
    url: "https://ai-gateway.vercel.sh/typesafe/v1/systemone",
    wire: "systemone",
    model: "typesafe-ai/jev",
    keyVariables: ["AI_GATEWAY_API_KEY", "VERCEL_OIDC_TOKEN"],
    limits: LUNA_LIMITS,
    chat: chatAt("https://ai-gateway.vercel.sh/v1"),
  },
  cloudflare: {
    url: "https://api.cloudflare.com/client/v4/accounts/{account}/ai/run",
    wire: "systemone",
    model: "clef",
    keyVariables: ["CLOUDFLARE_API_TOKEN"],
    accountVariable: "CLOUDFLARE_ACCOUNT_ID",
    limits: { questions: 64, options: 255, levels: 10 },
    questionNames: /^[\w.-]{1,100}$/,
    route(url, model, body) {
      if (!url.endsWith("/ai/run")) return { url, body };
      const clef = /^(?:@cf\/cloudflare\/)?([\w-][\w.-]*)$/.exec(model)?.[1];
      if (clef) return { url: `${url}/@cf/cloudflare/${clef}`, body: { ...body, model: clef } };
      return { url, body: { model, input: { ...body, model: undefined } } };
    },
  },
  commandcode: {
    url: "https://api.commandcode.ai/provider/v1/systemone",
    wire: "systemone",
    model: "typesafe/jev",
    keyVariables: ["CMD_API_KEY", "COMMAND_CODE_API_KEY"],
    login: { file: ".commandcode/auth.json", command: "cmd login" },
    limits: { ...JEV_LIMITS, questions: 20 },
  },
  llamacpp: {
    url: "http://127.0.0.1:9931/v1/systemone",
    wire: "systemone",
    keyVariables: [],
    limits: JEV_LIMITS,
    chat: chatAt("http://127.0.0.1:9931/v1", { noThinking: NO_TEMPLATE_THINKING }),
  },
  ollama: {
    url: "http://localhost:11434/v1/systemone",
    wire: "systemone",
    model: "nimble",
    keyVariables: [],
    limits: LETTERED_LIMITS,
    chat: chatAt("http://localhost:11434/v1", { noThinking: NO_EFFORT, cutsSilently: true }),
  },
  vllm: {
    url: "http://localhost:8000/v1/systemone",
    wire: "systemone",
    keyVariables: [],
    limits: LETTERED_LIMITS,
    textOnly: true,
    chat: chatAt("http://localhost:8000/v1", { noThinking: NO_TEMPLATE_THINKING }),
  },
  lmstudio: chatOnly("http://localhost:1234/v1", []),
} satisfies Record<string, Preset>;

export type ProviderName = keyof typeof ROWS;

export const PRESETS: Record<ProviderName, Preset> = ROWS;

// `Object.keys` forgets which keys an object has.
export const PROVIDER_NAMES = Object.keys(ROWS) as ProviderName[];

/** The provider that a user means, however they spell it: `OpenAI`, `llama.cpp`, `command-code`. */
export function providerNamed(name: string): ProviderName | undefined {
  const plain = name.toLowerCase().replace(/[ ._-]/g, "");
  return PROVIDER_NAMES.find((provider) => provider === plain);
}

/** List prices in US dollars for a million input tokens. Output is free on these models. */
const PRICES: readonly [model: RegExp, dollars: number][] = [
  [/(^|\/)jev(-|$)/, 0.042],
  [/(^|\/)gpt-6-luna(-|$)/, 0.1],
];

/** US dollars for one input token, where the model's price is known. */
export function pricePerToken(model: string | undefined): number | undefined {
  const dollars = PRICES.find(([pattern]) => pattern.test(model ?? ""))?.[1];
  return dollars && dollars / 1e6;
}

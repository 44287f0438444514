import { suggest } from "../core/suggest.js";
import { DEFAULT_TIMEOUT_SECONDS } from "./endpoint.js";
import { CLIENT_WIRES, PROVIDER_NAMES, providerNamed } from "./providers.js";
import { parseSpec } from "./spec.js";

export type SettingValue = string | number | boolean;

export interface Field {
  /** The path in the settings file, with dots. */
  name: string;
  type: "string" | "number" | "boolean";
  description: string;
  default?: SettingValue;
  choices?: readonly string[];
  range?: { min: number; max: number; whole?: boolean };
  /** The value is never shown or sent back. */
  secret?: boolean;
  /** What is wrong with a text, if anything. */
  check?(text: string): string | undefined;
}

function checkSpec(text: string): string | undefined {
  const spec = parseSpec(text);
  return typeof spec === "string" ? spec : undefined;
}

function checkProvider(text: string): string | undefined {
  if (providerNamed(text)) return undefined;
  const fix = text === "local" ? 'For the embedded model, leave "decisions" out.' : suggest(text, PROVIDER_NAMES);
  return `is an unknown provider\n${fix}`;
}

/** What is wrong with an endpoint, if anything. The URL is never repeated, since a wrong one may hold a key. */
export function checkEndpoint(text: string): string | undefined {
  if (!/^https?:\/\/[^\s/\\][^\s\\]*$/i.test(text) || !URL.canParse(text)) {
    return "is not an absolute http or https URL\nWrite it in full, such as https://example.com/v1/decisions.";
  }
  const part = /^[^/]*\/\/[^/?#]*@/.test(text)
    ? "user part"
    : { "?": "query", "#": "fragment" }[/[?#]/.exec(text)?.[0] ?? ""];
  return part && `has a ${part}\nLeave it out. A key goes in a setting of its own.`;
}

function checkVendorModel(text: string): string | undefined {
  if (!/^local(\/|$)|\.sayso\.json$/i.test(text)) return undefined;
  return 'takes a vendor\'s model id\nName the embedded model or a learned file in the top-level "model".';
}

const checkVariable = (text: string): string | undefined =>
  /^[a-z_]\w*$/i.test(text)
    ? undefined
    : "is not the name of an environment variable\nGive a name such as OPENAI_API_KEY, not the key itself.";

/** Every setting there is. Reading, `sayso config` and the page all go by this table. */
export const FIELDS: readonly Field[] = [
  { name: "model", type: "string", description: "The spec of the model that answers", check: checkSpec },
  {
    name: "fallback",
    type: "string",
    description:
      "The spec of the model to ask when the first fails, or for any answer that a learned file does not certify",
    check: checkSpec,
  },
  {
    name: "audit",
    type: "number",
    description: "The share of a cascade's certified answers that go to the fallback as well",
    default: 0,
    range: { min: 0, max: 1 },
  },
  {
    name: "decisions.provider",
    type: "string",
    description: "The host of a hosted model, which presets the rest",
    choices: PROVIDER_NAMES,
    check: checkProvider,
  },
  {
    name: "decisions.endpoint",
    type: "string",
    description: "The whole URL of an endpoint of your own",
    check: checkEndpoint,
  },
  {
    name: "decisions.wire",
    type: "string",
    description: 'The format that the endpoint speaks; "chat" asks a chat model',
    choices: CLIENT_WIRES,
    check: (text) =>
      CLIENT_WIRES.some((wire) => wire === text) ? undefined : `is an unknown wire\n${suggest(text, CLIENT_WIRES)}`,
  },
  { name: "decisions.model", type: "string", description: "The vendor's id of the model", check: checkVendorModel },
  {
    name: "decisions.api_key_env",
    type: "string",
    description: "The environment variable that holds the key",
    check: checkVariable,
  },
  { name: "decisions.api_key", type: "string", description: "The key, kept for this endpoint only", secret: true },
  {
    name: "decisions.timeout_seconds",
    type: "number",
    description: "How long one request may take, its reply included",
    default: DEFAULT_TIMEOUT_SECONDS,
    range: { min: 1, max: 600 },
  },
  {
    name: "nudge.model",
    type: "string",
    // No `default`, since Command Code's mod has its own while this is left out.
    description: 'The model that judges stops: a spec, or "decisions" for the hosted model; "local" if left out',
    check: (text) => (text === "decisions" ? undefined : checkSpec(text)),
  },
  {
    name: "nudge.threshold",
    type: "number",
    description: "The probability from which a stop is nudged",
    default: 0.5,
    range: { min: 0, max: 1 },
  },
  {
    name: "nudge.max_per_turn",
    type: "number",
    description: "The most nudges in one user turn",
    default: 8,
    range: { min: 0, max: 1000, whole: true },
  },
  { name: "nudge.verbose", type: "boolean", description: "Show skipped nudges too", default: false },
  { name: "nudge.shadow", type: "boolean", description: "Judge and report stops, but never nudge", default: false },
  {
    name: "nudge.send_tool_calls",
    type: "boolean",
    description: "Send a hosted judge the turn's tool calls and to-dos too",
    default: false,
  },
  { name: "journal", type: "boolean", description: "Keep every decision in the journal", default: false },
];

export const fieldNamed = (name: string): Field | undefined => FIELDS.find((field) => field.name === name);

/** The fix for a name that is no setting's. */
export function suggestField(name: string): string {
  const elsewhere = FIELDS.find((field) => field.name.split(".").at(-1) === name.split(".").at(-1));
  if (elsewhere) return `Did you mean "${elsewhere.name}"?`;
  const nearest = suggest(name, [...FIELDS.map((field) => field.name), "decisions", "nudge"]);
  return nearest.startsWith("Did") ? nearest : "`sayso config list` shows every setting.";
}

/** What is wrong with a value, if anything: the end of a sentence, and the fix on a second line. */
export function checkField({ type, range, check }: Field, value: unknown): string | undefined {
  if (type === "boolean") {
    return typeof value === "boolean" ? undefined : "is not true or false\nWrite true or false, without quotes.";
  }
  if (range) {
    const { min, max, whole } = range;
    const wanted = `${whole ? "a whole number" : "a number"} from ${min} to ${max}`;
    if (typeof value !== "number") return `is not a number\nGive ${wanted}, without quotes.`;
    return value >= min && value <= max && (!whole || Number.isInteger(value))
      ? undefined
      : `is ${value}\nGive ${wanted}.`;
  }
  if (typeof value !== "string") return "is not a string\nPut it in double quotes.";
  return value.trim() === "" ? "is empty\nGive it a value, or leave it out." : check?.(value);
}

import { SaysoError } from "../core/errors.js";
import type { DecisionRequest } from "../core/model.js";
import type { Questions } from "../core/questions.js";
import { replyTokens } from "../models/chat/prompts.js";
import { plannedRequests } from "../models/hosted/requests.js";
import { urlOf } from "../settings/credentials.js";
import type { Endpoint } from "../settings/endpoint.js";
import { keyFor } from "../settings/find-key.js";
import { type ClientWire, PRESETS } from "../settings/providers.js";
import { readSettings } from "../settings/settings.js";
import { chooseModel, type ModelChoice, type Target } from "./model-choice.js";
import type { ResolveOptions } from "./resolve-model.js";

/** What can be said of a model without asking it. It holds no key. */
export interface TargetDescription {
  kind: Target["kind"];
  /** A spec, a learned file's whole path, or a given model's own id. */
  id: string;
  /** Of a given model that has one. */
  revision?: string;
  /** US dollars for one input token; undefined where that is not known. */
  pricePerToken?: number;
  endpoint?: string;
  wire?: ClientWire;
  /** Where the key comes from; undefined if none is sent. */
  keySource?: string;
  /** Why no call can succeed, and the fix on a second line. */
  problem?: string;
  /** The requests that a call would send, without their headers. None for a model on this machine. */
  requests(request: DecisionRequest): { url: string; body: unknown }[];
  /** About how many tokens a chat model writes in a call. */
  replyTokens?(questions: Questions): number;
}

export interface ModelDescription extends TargetDescription {
  /** Why this model answers. */
  why: string;
  fallback?: TargetDescription;
}

function accessTo(endpoint: Endpoint): Pick<TargetDescription, "endpoint" | "keySource" | "problem"> {
  try {
    return { endpoint: urlOf(endpoint), keySource: keyFor(endpoint)?.source };
  } catch (error) {
    if (!(error instanceof SaysoError)) throw error;
    return { endpoint: endpoint.url, problem: error.message };
  }
}

export function describeTarget(target: Target): TargetDescription {
  const { kind } = target;
  if (kind === "given") return { kind, id: target.model.id, revision: target.model.info?.revision, requests: () => [] };
  if (kind !== "hosted") {
    const id = kind === "learned" ? target.path : ["local", target.reader].filter(Boolean).join("/");
    return { kind, id, pricePerToken: 0, requests: () => [] };
  }
  const { endpoint } = target;
  const { chat } = endpoint;
  return {
    kind,
    id: endpoint.id,
    wire: endpoint.wire,
    pricePerToken: endpoint.pricePerToken,
    ...accessTo(endpoint),
    ...(chat && { replyTokens: (questions) => replyTokens(questions, chat.topLogprobs > 0) }),
    requests: (request) =>
      plannedRequests(endpoint, urlOf(endpoint), request).map(({ url, body }) => ({ url, body: JSON.parse(body) })),
  };
}

function reasonFor({ by, settings }: ModelChoice): string {
  if (by === "argument") return "it was asked for";
  if (by === "SAYSO_MODEL") return "SAYSO_MODEL names it";
  return by === "default" ? "no other model is named" : `"${by}" in ${settings.file} names it`;
}

/** Which model `resolveModel` gives for these options, and why. Nothing is loaded or sent. */
export function describeModel(options: ResolveOptions = {}): ModelDescription {
  const choice = chooseModel(options);
  const fallback = choice.fallback && describeTarget(choice.fallback);
  return { ...describeTarget(choice.first), why: reasonFor(choice), ...(fallback && { fallback }) };
}

/** The name of every variable that a key, or a part of a URL, may be read from. */
export function keyVariables(): string[] {
  const presets = Object.values(PRESETS).flatMap((preset) => [...preset.keyVariables, preset.accountVariable]);
  return [...new Set([...presets, readSettings().decisions.api_key_env])].filter((name) => name !== undefined);
}

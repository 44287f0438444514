// In `sayso/edge`, this takes the place of resolve-model.ts.
import { checkedModel } from "../core/check-model.js";
import { SettingsError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { quote } from "../core/suggest.js";
import { withFallback } from "../models/wrappers/fallback.js";
import { endpointOfSpec } from "../settings/endpoint.js";
import { checkedSpec } from "../settings/spec.js";
import { hostedAt } from "./hosted.edge.js";
import type { ModelSpec, Target } from "./model-choice.js";
import { outageOf } from "./outages.js";
import type * as onNode from "./resolve-model.js";
import { withFetch } from "./with-fetch.js";

type EdgeTarget = Extract<Target, { kind: "given" | "hosted" }>;

function targetOf(spec: ModelSpec | undefined, place: string): EdgeTarget {
  if (spec === undefined) {
    throw new SettingsError(
      'no model is named, and sayso/edge reads no settings\nGive one, such as model: hostedModel({ provider: "typesafe", apiKey }).',
    );
  }
  if (typeof spec !== "string") return { kind: "given", model: checkedModel(spec, place) };
  const named = checkedSpec(spec, place);
  if (named.kind === "hosted") return { kind: "hosted", endpoint: endpointOfSpec(named, {}) };
  throw new SettingsError(
    `${place} ${quote(spec)} needs Node, and sayso/edge has only hosted models\nRun \`sayso serve\` with it, and give that server to hostedModel().`,
  );
}

const modelOf = (target: EdgeTarget, fetch?: typeof globalThis.fetch): DecisionModel =>
  withFetch(target.kind === "given" ? target.model : hostedAt(target.endpoint), fetch);

export const bareModel: typeof onNode.bareModel = async (spec) => modelOf(targetOf(spec, "the model"));

export const resolveModel: typeof onNode.resolveModel = async ({ model, fallback, fetch } = {}) => {
  const first = targetOf(model, "the model");
  if (fallback === undefined) return modelOf(first, fetch);
  return withFallback(modelOf(first, fetch), modelOf(targetOf(fallback, "the fallback"), fetch), outageOf(first));
};

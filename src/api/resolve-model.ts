import { SettingsError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { quote } from "../core/suggest.js";

/** A model, or a spec that names one: `local`, `PROVIDER/MODEL`, or the path of a `.sayso.json` file. */
export type ModelSpec = string | DecisionModel;

export interface ResolveOptions {
  /** By default `SAYSO_MODEL`, else the settings file, else `local`. */
  model?: ModelSpec;
  /** After a learned file, the `next` of a cascade; otherwise the model to ask when the first one fails. */
  fallback?: ModelSpec;
  /** Retries a hosted model's passing failures. For commands that go through a whole file. */
  retry?: boolean;
  /** Sends a hosted model's requests, in place of Node's own client. */
  fetch?: typeof fetch;
}

/** The one place where settings and specs become a model. */
export async function resolveModel({ model = "local" }: ResolveOptions = {}): Promise<DecisionModel> {
  if (typeof model !== "string") return model;
  throw new SettingsError(`${quote(model)} names no model\nPass a DecisionModel.`);
}

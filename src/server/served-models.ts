import { setImmediate as nextTurn } from "node:timers/promises";
import type { DecisionModel } from "../core/model.js";
import { type ModelSpec, resolveModel } from "../resolve/resolve-model.js";

export interface MenuOptions {
  /** The default model. Left out, it follows the settings as they change. */
  model?: ModelSpec;
  fallback?: ModelSpec;
  /** Further models, by the names under which callers ask for them. */
  offers?: ReadonlyMap<string, ModelSpec>;
}

/** The models that a server answers from. A caller's name only ever picks among them; it is never read as a spec. */
export class Menu {
  readonly #options: MenuOptions;
  readonly #resolving = new Map<ModelSpec | undefined, Promise<DecisionModel>>();

  constructor(options: MenuOptions) {
    this.#options = options;
  }

  get offered(): string[] {
    return [...(this.#options.offers?.keys() ?? [])];
  }

  /**
   * The model of that name, or else the default. Requests that arrive in one turn of the event loop wait for its
   * end. So they share one look at the settings, reach the model as a batch, and all count against the queue's bound.
   */
  pick(name?: string): Promise<DecisionModel> {
    const { offers, model, fallback } = this.#options;
    const spec = (name === undefined ? undefined : offers?.get(name)) ?? model;
    let resolving = this.#resolving.get(spec);
    if (!resolving) {
      resolving = nextTurn().then(() => {
        this.#resolving.delete(spec);
        return resolveModel({ model: spec, fallback });
      });
      this.#resolving.set(spec, resolving);
    }
    return resolving;
  }

  /** The default model. Rejects when its provider has no key, without waiting for a call to fail. */
  ready(): Promise<DecisionModel> {
    const { model, fallback } = this.#options;
    return resolveModel({ model, fallback, requireKey: true });
  }
}

import { setImmediate as nextTurn } from "node:timers/promises";
import type { DecisionModel } from "../core/model.js";
import { served } from "../models/wrappers/served.js";
import { describeModel, type TargetDescription } from "../resolve/describe-model.js";
import { type ModelSpec, resolveModel } from "../resolve/resolve-model.js";

export interface ModelOptions {
  /** The default model. Left out, it follows the settings as they change. */
  model?: ModelSpec;
  fallback?: ModelSpec;
  minConfidence?: number;
  /** Further models, by the names under which callers ask for them. */
  offers?: ReadonlyMap<string, ModelSpec>;
  /** An embedded or learned model answers from the start of an input that is too long for it. */
  truncate?: boolean;
  /** An embedded or learned model reads HTML and quoted mail as they are written. */
  verbatim?: boolean;
}

/** What a command or a program needs, beside the settings, to answer as the server does. */
export interface Setup extends Pick<ModelOptions, "minConfidence" | "truncate" | "verbatim"> {
  model?: string;
  fallback?: string;
}

function setupOf({ model, fallback, minConfidence, truncate, verbatim }: ModelOptions): Setup {
  const first = describeModel({ model, fallback });
  // A file's id is its whole path, which holds in any folder.
  const specOf = (spec: ModelSpec | undefined, { kind, id }: TargetDescription = first): string | undefined => {
    if (typeof spec === "string") return kind === "hosted" ? spec : id;
    return spec === undefined && minConfidence !== undefined ? id : undefined;
  };
  const named = model ?? (process.env.SAYSO_MODEL?.trim() || undefined);
  return { model: specOf(named), fallback: specOf(fallback, first.fallback), minConfidence, truncate, verbatim };
}

/** The models that a server answers from. A caller's name only ever picks among them; it is never read as a spec. */
export interface ServedModels {
  /** The model of that name, or else the default. */
  pick(name?: string): Promise<DecisionModel>;
  /** The default, which must have its key: a job is refused at once, rather than failed later. */
  forTools(): Promise<DecisionModel>;
  /** One body for both wires: System One's clients read `models`, and OpenAI's read `data`. */
  list(): Promise<object>;
  setup(): Setup;
}

const started = new Date(performance.timeOrigin);

export function servedModels(options: ModelOptions): ServedModels {
  const { model, fallback, minConfidence, offers = new Map(), truncate, verbatim } = options;
  const resolving = new Map<ModelSpec | undefined, Promise<DecisionModel>>();

  /** The requests of one turn of the event loop share a look at the settings. It comes after them all, so it is never stale. */
  function pick(name = ""): Promise<DecisionModel> {
    const spec = offers.get(name) ?? model;
    const picked =
      resolving.get(spec) ??
      nextTurn().then(async () => {
        resolving.delete(spec);
        return served(await resolveModel({ model: spec, fallback, minConfidence }), { truncate, verbatim });
      });
    resolving.set(spec, picked);
    return picked;
  }

  async function list(): Promise<object> {
    const offered = await Promise.all(
      [...offers.keys()].map(async (name) => ({ name, description: `Answered by ${(await pick(name)).id}.` })),
    );
    const { id } = await pick();
    const standard = { name: id, description: "The default, which also answers to any name that is not listed." };
    const models = offers.has(id) ? offered : [standard, ...offered];
    const created = Math.floor(started.getTime() / 1000);
    return {
      models: models.map((each) => ({ ...each, release_date: started.toISOString().slice(0, 10) })),
      object: "list",
      data: models.map(({ name }) => ({ id: name, object: "model", created, owned_by: "sayso" })),
    };
  }

  return {
    pick,
    list,
    setup: () => setupOf(options),
    forTools: () => resolveModel({ model, fallback, minConfidence, requireKey: true }),
  };
}

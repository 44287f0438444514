import type { HubModel } from "./pins.js";
import { findRuntime, missingFiles } from "./store.js";

let pulling: Promise<unknown> = Promise.resolve();

/** Makes sure that the models and the runtime are in the store, and gives the runtime's folder. */
export async function provide(store: string, models: readonly HubModel[]): Promise<string> {
  const ready = (): string | undefined =>
    models.every((model) => missingFiles(store, model).length === 0) ? findRuntime(store) : undefined;
  const runtime = ready();
  if (runtime) return runtime;
  // The network code is loaded only when something is missing. Pulls take turns, as one process cannot lock twice.
  const turn = pulling.then(async () => (await import("./pull.js")).pull(store, models));
  pulling = turn.catch(() => {});
  await turn;
  return provide(store, models);
}

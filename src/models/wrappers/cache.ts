import type { LRUCache } from "lru-cache";
import { untilAborted } from "../../core/abort.js";
import { ask } from "../../core/ask.js";
import type { CallOptions, DecisionModel, DecisionRequest, ModelResult } from "../../core/model.js";
import { mapValues } from "../../core/records.js";
import { modelResult } from "../../core/results.js";
import { wrap } from "../../core/wrap.js";
import { DROPS_CALLS } from "./dropped-calls.js";

export interface CacheOptions {
  /** How many results are kept, 1,000 by default. The one that was used longest ago goes first. */
  maxEntries?: number;
  /** How long a result is kept, an hour by default, since a vendor may move a name to another model. */
  ttlMs?: number;
}

type Kept = Pick<ModelResult, "answers" | "sources" | "warnings">;

/** A call that equal requests share. */
interface Flight {
  done: Promise<{ result: ModelResult; kept: Kept }>;
  controller: AbortController;
  callers: number;
  /** Whether a caller has had the result itself, with its usage. */
  isClaimed?: boolean;
}

/** A digest, so that no text is kept. */
async function keyOf({ input, questions }: DecisionRequest, options: CallOptions): Promise<string> {
  const { truncate, verbatim, unnamed, headers = {} } = options;
  // A gateway may choose the model, or the tenant, by a header.
  const json = JSON.stringify([input, questions, !truncate, !verbatim, !unnamed, Object.entries(headers).sort()]);
  return String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(json))));
}

/** A copy that no caller can change. An audit was of one call, and would be counted again. */
const keptOf = ({ answers, sources, warnings }: ModelResult): Kept =>
  structuredClone({ answers, sources: mapValues(sources, ({ audit: _, ...source }) => source), warnings });

/** Asks equal requests once, also those that are in flight together. */
export function withCache(
  model: DecisionModel,
  { maxEntries = 1000, ttlMs = 3_600_000 }: CacheOptions = {},
): DecisionModel {
  let loaded: Promise<LRUCache<string, { kept: Kept; stamp: string }>> | undefined;
  const flights = new Map<string, Flight>();
  // A renewed threshold changes which answers are certified, though not the revision.
  const stamp = (): string =>
    [model.info?.revision, model.info?.certificates?.map(({ threshold }) => threshold)].join();
  const repeat = (kept: Kept): ModelResult =>
    modelResult(model.id, { ...structuredClone(kept), usage: { inputTokens: 0, outputTokens: 0, cost: 0 } });

  return wrap(model, async (request, options = {}) => {
    // Not before, so that importing sayso stays quick. Unlike `max`, `maxSize` sets no memory aside.
    loaded ??= import("lru-cache").then(
      ({ LRUCache }) => new LRUCache({ maxSize: maxEntries, sizeCalculation: () => 1, ttl: ttlMs }),
    );
    const [cache, key] = await Promise.all([loaded, keyOf(request, options)]);
    options.signal?.throwIfAborted();
    const entry = cache.get(key);
    if (entry && entry.stamp === stamp()) return repeat(entry.kept);

    let flight = flights.get(key);
    if (!flight) {
      const controller = new AbortController();
      const done = ask(model, request, { ...options, signal: controller.signal }).then((result) => {
        const kept = keptOf(result);
        // A backup that stood in for a failing model says so in a warning. Its answer should not outlast the outage.
        const stoodIn = kept.warnings.length > 0 && Object.values(kept.sources).some(({ backup }) => backup);
        if (!stoodIn) cache.set(key, { kept, stamp: stamp() });
        return { result, kept };
      });
      flight = { done, controller, callers: 0 };
      if (!DROPS_CALLS) flights.set(key, flight);
    }
    flight.callers++;
    try {
      const { result, kept } = await untilAborted(flight.done, options.signal);
      if (flight.isClaimed) return repeat(kept);
      flight.isClaimed = true;
      return result;
    } finally {
      // The call goes on for as long as anyone waits for it.
      if (--flight.callers === 0) {
        flights.delete(key);
        if (options.signal?.aborted) flight.controller.abort(options.signal.reason);
      }
    }
  });
}

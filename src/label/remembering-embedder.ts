import { LRUCache } from "lru-cache";
import type { Embedder } from "../models/local/embedder.js";

/** About 60 MB of vectors. */
const MOST_WINDOWS = 30_000;

type EmbedAll<Options, Result> = (texts: readonly string[], options?: Options) => Promise<Result[]>;

function remembering<Options, Result extends object>(
  embed: EmbedAll<Options, Result>,
  sizeCalculation: (result: Result) => number,
): EmbedAll<Options, Result> {
  const known = new LRUCache<string, Result>({ maxSize: MOST_WINDOWS, sizeCalculation });
  return async (texts, options) => {
    const results = new Map(texts.map((text) => [text, known.get(text)]));
    const fresh = [...results.keys()].filter((text) => !results.get(text));
    for (const [at, result] of (fresh.length > 0 ? await embed(fresh, options) : []).entries()) {
      const text = fresh[at] ?? "";
      results.set(text, result);
      known.set(text, result);
    }
    return texts.flatMap((text) => results.get(text) ?? []);
  };
}

/** An embedder for one who fits the same rows again and again, and always with the same options. */
export const rememberingEmbedder = (embedder: Embedder): Embedder => ({
  ...embedder,
  embed: remembering(embedder.embed, () => 1),
  embedWindows: remembering(embedder.embedWindows, ({ windows }) => Math.max(1, windows.length)),
});

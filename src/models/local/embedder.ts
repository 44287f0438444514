import { call, disconnect } from "./connection.js";
import { EMBEDDERS, EMBEDDING_DIMENSIONS, type EmbedderName } from "./pull/pins.js";

export type { EmbedderName };

export interface Embedder {
  id: string;
  revision: string;
  dimensions: number;
  /** One unit-length vector for each text, from its first 256 tokens. Concurrent calls are batched. */
  embed(
    texts: readonly string[],
    options?: { signal?: AbortSignal; onCut?(index: number): void },
  ): Promise<Float32Array[]>;
  close(): void;
}

/** An embedder in the model process. It is fetched on first use, and never loads the reader. */
export function embedder(name: EmbedderName): Embedder {
  return {
    id: EMBEDDERS[name].repository,
    revision: EMBEDDERS[name].revision,
    dimensions: EMBEDDING_DIMENSIONS,
    async embed(texts, { signal, onCut } = {}) {
      const { vectors, cut } = await call("embed", { embedder: name, texts }, signal);
      for (const index of cut) onCut?.(index);
      return vectors;
    },
    close: disconnect,
  };
}

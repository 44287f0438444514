import { call, disconnect } from "./connection.js";
import type { EmbeddedText } from "./protocol.js";
import { EMBEDDED_TOKENS, EMBEDDERS, EMBEDDING_DIMENSIONS, type EmbedderName } from "./pull/pins.js";
import { MOST_TOKENS } from "./windows.js";

export type { EmbeddedText, EmbedderName };

export interface Embedder {
  id: string;
  revision: string;
  dimensions: number;
  /** One unit-length vector for each text, from its first 256 tokens. Concurrent calls are batched. */
  embed(
    texts: readonly string[],
    options?: { signal?: AbortSignal; onCut?(index: number): void },
  ): Promise<Float32Array[]>;
  /** Reads up to 32,000 tokens of each text. If one has more, the call is refused, unless `truncate` is set. */
  embedWindows(
    texts: readonly string[],
    options?: { signal?: AbortSignal; truncate?: boolean },
  ): Promise<EmbeddedText[]>;
  close(): void;
}

/** An embedder in the model process. It is fetched on first use, and never loads the reader. */
export function embedder(name: EmbedderName): Embedder {
  return {
    id: EMBEDDERS[name].repository,
    revision: EMBEDDERS[name].revision,
    dimensions: EMBEDDING_DIMENSIONS,
    async embed(texts, { signal, onCut } = {}) {
      const embedded = await call("embed", { embedder: name, texts, tokens: EMBEDDED_TOKENS, truncate: true }, signal);
      for (const [index, { cut }] of embedded.entries()) if (cut) onCut?.(index);
      return embedded.flatMap(({ windows }) => windows.map(({ vector }) => vector));
    },
    embedWindows: (texts, { signal, truncate } = {}) =>
      call("embed", { embedder: name, texts, tokens: MOST_TOKENS, truncate }, signal),
    close: disconnect,
  };
}

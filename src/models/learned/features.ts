import type { Embedder } from "../local/embedder.js";

export interface Embedded {
  embedding: Float32Array;
  /** Whether the text was longer than the embedder reads. */
  cut: boolean;
}

interface Party {
  texts: string[];
  signal: AbortSignal | undefined;
  cut: Set<number>;
  embeddings: Promise<Float32Array[]>;
}

const LARGEST_PARTY = 128;

/**
 * Embeds one text. Calls that come together share a message to the model process, and their heads then run in a row,
 * while the weights are in the cache.
 */
export function embedTogether(
  embedder: Pick<Embedder, "embed">,
): (text: string, signal?: AbortSignal) => Promise<Embedded> {
  let open: Party | undefined;
  function openParty(signal: AbortSignal | undefined): Party {
    const [texts, cut]: [string[], Set<number>] = [[], new Set()];
    const embeddings = new Promise((resolve) => process.nextTick(resolve)).then(() => {
      if (open?.texts === texts) open = undefined;
      return embedder.embed(texts, { signal, onCut: (index) => cut.add(index) });
    });
    return { texts, signal, cut, embeddings };
  }
  return async (text, signal) => {
    if (!open || open.signal !== signal || open.texts.length === LARGEST_PARTY) open = openParty(signal);
    const { texts, cut, embeddings } = open;
    const index = texts.push(text) - 1;
    return { embedding: (await embeddings)[index] ?? new Float32Array(), cut: cut.has(index) };
  };
}

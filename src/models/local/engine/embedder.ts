import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { EMBEDDED_TOKENS, EMBEDDING_DIMENSIONS, type EmbedderName } from "../pull/pins.js";
import { batched } from "./batcher.js";
import { openSession, type Session } from "./onnx.js";
import { openTokenizer, type TextTokenizer } from "./tokenizer.js";

/** The vector of a text's start. */
export type Embed = (text: string, signal?: AbortSignal) => Promise<Float32Array>;

export interface OpenEmbedder {
  encode: TextTokenizer["encode"];
  embedIds(ids: readonly number[], signal?: AbortSignal): Promise<Float32Array>;
  embed: Embed;
}

/** The mean of some token vectors, at unit length. */
function pooled(tokens: Float32Array): Float32Array {
  const sum = new Float32Array(EMBEDDING_DIMENSIONS);
  for (let start = 0; start < tokens.length; start += sum.length) {
    for (let index = 0; index < sum.length; index++) sum[index] = (sum[index] ?? 0) + (tokens[start + index] ?? 0);
  }
  const length = Math.sqrt(sum.reduce((squares, value) => squares + value * value, 0));
  return sum.map((value) => value / length);
}

async function sessionFor(name: EmbedderName, folder: string, runtime: string): Promise<Session> {
  if (name === "english") return openSession(runtime, join(folder, "onnx/model.onnx"));
  const { bertGraph } = await import("./bert-graph.js");
  const weights = realpathSync(join(folder, "model.safetensors"));
  return openSession(runtime, bertGraph(weights), dirname(weights));
}

export async function openEmbedder(name: EmbedderName, folder: string, runtime: string): Promise<OpenEmbedder> {
  const { start, separator, encode } = openTokenizer(join(folder, "tokenizer.json"));
  const session = await sessionFor(name, folder, runtime);
  const embedRow = batched(
    async (rows: number[][]) => {
      const ids = BigInt64Array.from(rows.flat(), BigInt);
      const dims = [rows.length, ids.length / rows.length];
      const vectors = await session({
        input_ids: { data: ids, dims },
        token_type_ids: { data: new BigInt64Array(ids.length), dims },
        attention_mask: { data: new BigInt64Array(ids.length).fill(1n), dims },
      });
      const size = vectors.length / rows.length;
      return rows.map((_, row) => pooled(vectors.subarray(row * size, (row + 1) * size)));
    },
    // Rows of one length need no padding, so none can touch another's result.
    { lengthOf: (row) => row.length, tokens: 1024, alike: (length, other) => length === other },
  );
  const embedIds = (ids: readonly number[], signal?: AbortSignal): Promise<Float32Array> =>
    embedRow([start, ...ids, separator], signal);
  return { encode, embedIds, embed: (text, signal) => embedIds(encode(text, EMBEDDED_TOKENS).ids, signal) };
}

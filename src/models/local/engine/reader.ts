import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Precision } from "../protocol.js";
import { batched } from "./batcher.js";
import { openSession } from "./onnx.js";
import { int8File, prepareInt8 } from "./prepare-int8.js";
import { readerFeeds } from "./reader-feeds.js";
import { type ReaderShape, readerGraph } from "./reader-graph.js";
import { openSafetensors } from "./safetensors.js";
import { openTokenizer, type TextTokenizer } from "./tokenizer.js";

/** The most tokens of a text and a statement together, beside the three that mark them. */
export const PAIR_TOKENS = 509;

export interface Reader {
  encode: TextTokenizer["encode"];
  /** The ids that the network sees for a text and a statement. */
  pair(text: readonly number[], statement: readonly number[]): number[];
  /** The log-odds that the text of a pair entails its statement. */
  entails(pair: readonly number[], signal?: AbortSignal): Promise<number>;
}

function readConfig(folder: string): ReaderShape & { entailment: number } {
  const config = JSON.parse(readFileSync(join(folder, "config.json"), "utf8"));
  if (config.model_type !== "deberta-v2" || config.position_buckets !== 256 || config.conv_kernel_size) {
    throw new Error(`it is a ${config.model_type} model, not DeBERTa-v3`);
  }
  const label = Object.entries(config.id2label ?? {}).find(([, name]) => /^entail/i.test(String(name)));
  if (!label) throw new Error('none of its labels is "entailment"');
  return {
    layers: config.num_hidden_layers,
    heads: config.num_attention_heads,
    width: config.hidden_size,
    epsilon: config.layer_norm_eps,
    entailment: Number(label[0]),
  };
}

export async function openReader(folder: string, runtime: string, precision: Precision): Promise<Reader> {
  const config = readConfig(folder);
  const weights = realpathSync(join(folder, "model.safetensors"));
  if (precision === "int8") await prepareInt8(weights, config, runtime);
  const int8 = precision === "int8" ? openSafetensors(int8File(weights)) : undefined;
  const session = await openSession(runtime, readerGraph(config, openSafetensors(weights), int8), dirname(weights));
  const { start, separator, encode } = openTokenizer(join(folder, "tokenizer.json"));
  const entails = batched(
    async (rows) => {
      const logits = await session(readerFeeds(rows, config.heads));
      const labels = logits.length / rows.length;
      return rows.map((_, row) => {
        const others = [...logits.subarray(row * labels, (row + 1) * labels)];
        const [entailment = 0] = others.splice(config.entailment, 1);
        return entailment - Math.log(others.reduce((sum, logit) => sum + Math.exp(logit), 0));
      });
    },
    // Only attention is padded, so lengths may differ a fair amount.
    { tokens: 512, alike: (length, other) => Math.abs(length - other) <= 16 + length / 4 },
  );
  return { encode, entails, pair: (text, statement) => [start, ...text, separator, ...statement, separator] };
}

import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Question } from "../../../core/questions.js";
import type { Precision } from "../protocol.js";
import { batched } from "./batcher.js";
import { openSession } from "./onnx.js";
import { int8File, prepareInt8 } from "./prepare-int8.js";
import { lengthOf, type Row, readerFeeds } from "./reader-feeds.js";
import { type ReaderShape, readerGraph } from "./reader-graph.js";
import { openSafetensors } from "./safetensors.js";
import { openTokenizer, type TextTokenizer } from "./tokenizer.js";

/** The adapter has an output for each type of question, in this order. */
const TYPES: readonly Question["type"][] = ["predicate", "choice", "score"];

type Ids = readonly number[];

export interface Reader extends TextTokenizer {
  /** The base's log-odds that a text entails a statement. */
  entails(text: Ids, statement: Ids, signal?: AbortSignal): Promise<number>;
  /** The adapter's log-odds for each branch of a row, or for its stem if it has none. */
  read(row: Omit<Row, "adapted">, type: Question["type"], signal?: AbortSignal): Promise<number[]>;
}

function readConfig(folder: string): ReaderShape & { labels: number; entailment: number } {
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
    labels: Object.keys(config.id2label).length,
    entailment: Number(label[0]),
  };
}

/** `adapter` is the path of an adapter that was trained on this reader. */
export async function openReader(
  folder: string,
  runtime: string,
  precision: Precision,
  adapter?: string,
): Promise<Reader> {
  const config = readConfig(folder);
  const weights = realpathSync(join(folder, "model.safetensors"));
  if (precision === "int8") await prepareInt8(weights, config, runtime);
  const graph = readerGraph(config, {
    base: openSafetensors(weights),
    int8: precision === "int8" ? openSafetensors(int8File(weights)) : undefined,
    adapter: adapter ? openSafetensors(adapter) : undefined,
  });
  const session = await openSession(runtime, graph, dirname(weights));
  const tokenizer = openTokenizer(join(folder, "tokenizer.json"));
  const outputs = config.labels + (adapter ? TYPES.length : 0);
  const logitsOf = batched(
    async (rows: Row[]) => {
      const logits = [...(await session(readerFeeds(rows, config.heads)))];
      return rows.map(({ branches }) => Array.from({ length: branches.length || 1 }, () => logits.splice(0, outputs)));
    },
    // Only attention is padded, so lengths may differ a fair amount.
    { lengthOf, tokens: 512, alike: (length, other) => Math.abs(length - other) <= 16 + length / 4 },
  );
  const { start, separator } = tokenizer;
  return {
    ...tokenizer,
    async entails(text, statement, signal) {
      const stem = [start, ...text, separator, ...statement, separator];
      const others = (await logitsOf({ stem, branches: [], adapted: false }, signal)).flat().slice(0, config.labels);
      const [entailment = 0] = others.splice(config.entailment, 1);
      return entailment - Math.log(others.reduce((sum, logit) => sum + Math.exp(logit), 0));
    },
    async read(row, type, signal) {
      const reads = await logitsOf({ ...row, adapted: true }, signal);
      return reads.map((logits) => logits[config.labels + TYPES.indexOf(type)] ?? 0);
    },
  };
}

import type { Graph, Value } from "./graph.js";
import type { StoredTensor } from "./safetensors.js";

/** The pieces that the reader and the multilingual embedder share: both are post-norm BERT encoders. */
export interface Layers {
  weight(name: string): Value;
  /** Rows of a table, which is cast only after the look-up so that it stays on disk. */
  rows(name: string, indexes: Value): Value;
  /** `beside` adds a side path to the product. */
  dense(name: string, x: Value, beside?: (product: Value) => Value): Value;
  norm(name: string, x: Value): Value;
  /** What follows attention in a layer: its projection, and the feed-forward block. */
  afterAttention(layer: string, x: Value, attended: Value, dense?: Layers["dense"]): Value;
}

export function layersOf(graph: Graph, tensor: (name: string) => StoredTensor, epsilon: number): Layers {
  const weights = new Map<string, Value>();
  const layers: Layers = {
    weight(name) {
      const value = weights.get(name) ?? graph.float(graph.stored(tensor(name)));
      weights.set(name, value);
      return value;
    },
    rows: (name, indexes) => graph.float(graph.op("Gather", [graph.stored(tensor(`${name}.weight`)), indexes])),
    dense: (name, x, beside = (product) => product) =>
      beside(graph.op("Gemm", [x, ...parameters(name)], { transB: 1 })),
    norm: (name, x) => graph.op("LayerNormalization", [x, ...parameters(name)], { epsilon }),
    afterAttention(layer, x, attended, dense = layers.dense) {
      const addAndNorm = (block: string, input: Value, skip: Value): Value =>
        layers.norm(`${block}.LayerNorm`, graph.op("Add", [dense(`${block}.dense`, input), skip]));
      const mixed = addAndNorm(`${layer}.attention.output`, attended, x);
      return addAndNorm(`${layer}.output`, graph.op("Gelu", [dense(`${layer}.intermediate.dense`, mixed)]), mixed);
    },
  };
  const parameters = (name: string): Value[] => [layers.weight(`${name}.weight`), layers.weight(`${name}.bias`)];
  return layers;
}

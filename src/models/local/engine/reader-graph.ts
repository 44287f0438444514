// DeBERTa-v3 for sequence classification. The dense layers see only real tokens, packed end to end; rows are
// padded for attention alone. `reader-feeds.ts` computes the indexes that move between the two layouts.
import { Graph, type Value } from "./graph.js";
import { int8Dense } from "./int8.js";
import { type Layers, layersOf } from "./layers.js";
import { bytesOf, type Safetensors } from "./safetensors.js";

export interface ReaderShape {
  layers: number;
  heads: number;
  width: number;
  epsilon: number;
}

export const layerName = (index: number): string => `deberta.encoder.layer.${index}`;

const [QUERY, KEY, VALUE] = ["attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj"];
/** The dense layers that positions go through as well as tokens. */
export const PROJECTED = [QUERY, KEY];
export const DENSE_LAYERS = [QUERY, KEY, VALUE, "attention.output.dense", "intermediate.dense", "output.dense"];

/** Every relative position through one dense layer, as `[head, 1, channel, position]`. It is a constant. */
export function positionTable(g: Graph, { weight, norm, dense }: Layers, name: string, shape: ReaderShape): Value {
  const relative = norm("deberta.encoder.LayerNorm", weight("deberta.encoder.rel_embeddings.weight"));
  const projected = g.reshape(dense(name, relative), -1, 1, shape.heads, shape.width / shape.heads);
  return g.op("Transpose", [projected], { perm: [2, 1, 3, 0] });
}

export interface ReaderWeights {
  base: Safetensors;
  /** What `prepareInt8` made. Without it, the graph is in fp32. */
  int8?: Safetensors;
  adapter?: Safetensors;
}

/** The tokens that ask in a layer. */
type Queries = Record<"slots" | "back" | "toKey" | "toQuery" | "mask" | "gains", Value>;

/** The graph gives, for each token that is read, the base's logits, and then the adapter's if there is one. */
export function readerGraph(shape: ReaderShape, { base, int8, adapter }: ReaderWeights): Uint8Array {
  const { layers, heads, width, epsilon } = shape;
  const g = new Graph();
  const exact = layersOf(g, base.tensor, epsilon);
  const { rows, norm, afterAttention } = exact;
  const baseDense = int8 ? int8Dense(g, int8.tensor, exact) : exact.dense;
  const headWidth = width / heads;
  const [windowStart, windowEnd] = [g.input("windowStart", "I64", 1), g.input("windowEnd", "I64", 1)];

  // A graph can point only into its weights' folder, so it carries the adapter with it.
  const trained = (name: string): Value | undefined =>
    adapter?.has(name) ? g.float(g.carried(adapter.tensor(name), bytesOf(adapter.tensor(name)))) : undefined;
  // A token whose gain is 0 gets exactly the base's numbers, so one graph serves both recipes.
  function dense({ gains }: Queries, name: string, x: Value): Value {
    const [down, up] = [trained(`${name}.down`), trained(`${name}.up`)];
    if (!down || !up) return baseDense(name, x);
    const low = g.op("Mul", [g.op("MatMul", [x, down]), gains]);
    return baseDense(name, x, (product) => g.op("Gemm", [low, up, product]));
  }

  const queriesOf = (which: "all" | "read"): Queries => {
    const input = (name: string, type: "F32" | "I32", rank: number): Value => g.input(`${which}.${name}`, type, rank);
    const everyHead = (name: string): Value => g.op("Expand", [input(name, "I32", 2), g.integers([heads, 1, 1])]);
    return {
      slots: input("slots", "I32", 3),
      back: input("back", "I32", 1),
      toKey: everyHead("toKey"),
      toQuery: everyHead("toQuery"),
      mask: input("mask", "F32", 4),
      gains: input("gains", "F32", 2),
    };
  };
  const [all, read] = [queriesOf("all"), queriesOf("read")];

  let x = norm("deberta.embeddings.LayerNorm", rows("deberta.embeddings.word_embeddings", g.input("ids", "I32", 1)));
  for (let index = 0; index < layers; index++) {
    const layer = layerName(index);
    // The last layer is computed only at the tokens that are read.
    const queries = index === layers - 1 ? read : all;
    const asking = queries === read ? g.op("Gather", [x, g.input("reads", "I32", 1)]) : x;
    const byHead = (name: string, input: Value, tokens: Queries): Value =>
      g.op("Gather", [g.reshape(dense(tokens, `${layer}.${name}`, input), -1, headWidth), tokens.slots]);
    // Only the window of positions in use is multiplied.
    const againstPositions = (content: Value, name: string, picks: Value): Value => {
      const table = int8
        ? g.stored(int8.tensor(`${layer}.${name}.positions`))
        : positionTable(g, exact, `${layer}.${name}`, shape);
      const window = g.op("Slice", [table, windowStart, windowEnd, g.integers([3])]);
      return g.op("GatherElements", [g.reshape(g.op("MatMul", [content, window]), 0, 0, -1), picks], { axis: 2 });
    };
    const [q, k] = [byHead(QUERY, asking, queries), byHead(KEY, x, all)];
    const content = g.op("FusedMatMul", [q, k], { transB: 1 });
    const position = g.op("Add", [
      againstPositions(q, KEY, queries.toKey),
      againstPositions(k, QUERY, queries.toQuery),
    ]);
    const scores = g.op("Add", [content, g.op("Reshape", [position, g.op("Shape", [content])])]);
    const scaled = g.op("Add", [g.op("Mul", [scores, g.floats([(3 * headWidth) ** -0.5], [])]), queries.mask]);
    const attended = g.op("MatMul", [g.op("Softmax", [scaled]), byHead(VALUE, x, all)]);
    const packed = g.op("Gather", [g.reshape(attended, -1, headWidth), queries.back]);
    x = afterAttention(layer, asking, g.reshape(packed, -1, width), (name, input) => dense(queries, name, input));
  }
  const pooled = g.op("Gelu", [exact.dense("pooler.dense", x)]);
  const [head, bias] = [trained("head.weight"), trained("head.bias")];
  const byType = head && bias ? [g.op("Add", [g.op("Gemm", [pooled, head], { transB: 1 }), bias])] : [];
  return g.encode({ logits: [g.op("Concat", [exact.dense("classifier", pooled), ...byType], { axis: 1 }), "F32"] });
}

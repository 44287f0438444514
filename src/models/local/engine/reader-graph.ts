// DeBERTa-v3 for sequence classification. The dense layers see only real tokens, packed end to end; rows are
// padded for attention alone. `reader-feeds.ts` computes the indexes that move between the two layouts.
import { Graph, type Value } from "./graph.js";
import { int8Dense } from "./int8.js";
import { type Layers, layersOf } from "./layers.js";
import type { StoredTensor } from "./safetensors.js";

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

type Tensors = (name: string) => StoredTensor;

/** The graph in fp32, or in int8 when it is given the tensors that `prepareInt8` made. */
export function readerGraph(shape: ReaderShape, weights: Tensors, int8?: Tensors): Uint8Array {
  const { layers, heads, width, epsilon } = shape;
  const g = new Graph();
  const exact = layersOf(g, weights, epsilon);
  const { rows, norm, afterAttention } = exact;
  const dense = int8 ? int8Dense(g, int8, exact) : exact.dense;
  const headWidth = width / heads;
  const mask = g.input("mask", "F32", 4);
  const [windowStart, windowEnd] = [g.input("windowStart", "I64", 1), g.input("windowEnd", "I64", 1)];
  const firstTokens = g.input("firstTokens", "I32", 1);

  // The last layer's queries are the first tokens alone, since the head reads nothing else.
  const queriesOf = (which: "all" | "first"): Record<"slots" | "back" | "toKey" | "toQuery", Value> => {
    const slots = g.input(`${which}.slots`, "I32", 3);
    const everyRow = g.op("Concat", [g.op("Shape", [slots], { end: 2 }), g.integers([1])], { axis: 0 });
    const spread = (name: string): Value => g.op("Expand", [g.input(`${which}.${name}`, "I32", 1), everyRow]);
    return { slots, back: g.input(`${which}.back`, "I32", 1), toKey: spread("toKey"), toQuery: spread("toQuery") };
  };
  const [all, first] = [queriesOf("all"), queriesOf("first")];

  let x = norm("deberta.embeddings.LayerNorm", rows("deberta.embeddings.word_embeddings", g.input("ids", "I32", 1)));
  for (let index = 0; index < layers; index++) {
    const layer = layerName(index);
    const queries = index === layers - 1 ? first : all;
    const asking = queries === first ? g.op("Gather", [x, firstTokens]) : x;
    const byHead = (name: string, input: Value, slots: Value): Value =>
      g.op("Gather", [g.reshape(dense(`${layer}.${name}`, input), -1, headWidth), slots]);
    // Only the window of positions in use is multiplied.
    const againstPositions = (content: Value, name: string, picks: Value): Value => {
      const table = int8
        ? g.stored(int8(`${layer}.${name}.positions`))
        : positionTable(g, exact, `${layer}.${name}`, shape);
      const window = g.op("Slice", [table, windowStart, windowEnd, g.integers([3])]);
      return g.op("GatherElements", [g.reshape(g.op("MatMul", [content, window]), 0, 0, -1), picks], { axis: 2 });
    };
    const [q, k] = [byHead(QUERY, asking, queries.slots), byHead(KEY, x, all.slots)];
    const content = g.op("FusedMatMul", [q, k], { transB: 1 });
    const position = g.op("Add", [
      againstPositions(q, KEY, queries.toKey),
      againstPositions(k, QUERY, queries.toQuery),
    ]);
    const scores = g.op("Add", [content, g.op("Reshape", [position, g.op("Shape", [content])])]);
    const scaled = g.op("Add", [g.op("Mul", [scores, g.floats([(3 * headWidth) ** -0.5], [])]), mask]);
    const attended = g.op("MatMul", [g.op("Softmax", [scaled]), byHead(VALUE, x, all.slots)]);
    const packed = g.op("Gather", [g.reshape(attended, -1, headWidth), queries.back]);
    x = afterAttention(layer, asking, g.reshape(packed, -1, width), dense);
  }
  return g.encode({ logits: [exact.dense("classifier", g.op("Gelu", [exact.dense("pooler.dense", x)])), "F32"] });
}

// DeBERTa-v3 for sequence classification. The dense layers see only real tokens, packed end to end; rows are
// padded for attention alone. `reader-feeds.ts` computes the indexes that move between the two layouts.
import { Graph, type Value } from "./graph.js";
import { layersOf } from "./layers.js";
import type { StoredTensor } from "./safetensors.js";

export interface ReaderShape {
  layers: number;
  heads: number;
  width: number;
  epsilon: number;
}

export function readerGraph(
  tensor: (name: string) => StoredTensor,
  { layers, heads, width, epsilon }: ReaderShape,
): Uint8Array {
  const g = new Graph();
  const { weight, rows, dense, norm, afterAttention } = layersOf(g, tensor, epsilon);
  const headWidth = width / heads;
  const mask = g.input("mask", "F32", 4);
  const [windowStart, windowEnd] = [g.input("windowStart", "I64", 1), g.input("windowEnd", "I64", 1)];
  const firstTokens = g.input("firstTokens", "I32", 1);
  const relative = norm("deberta.encoder.LayerNorm", weight("deberta.encoder.rel_embeddings.weight"));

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
    const layer = `deberta.encoder.layer.${index}`;
    const queries = index === layers - 1 ? first : all;
    const asking = queries === first ? g.op("Gather", [x, firstTokens]) : x;
    const byHead = (name: string, input: Value, slots: Value): Value =>
      g.op("Gather", [g.reshape(dense(`${layer}.attention.self.${name}_proj`, input), -1, headWidth), slots]);
    // The projected positions fold into constants at load, and only the window in use is multiplied.
    const againstPositions = (content: Value, name: string, picks: Value): Value => {
      const projected = g.reshape(dense(`${layer}.attention.self.${name}_proj`, relative), -1, 1, heads, headWidth);
      const table = g.op("Transpose", [projected], { perm: [2, 1, 3, 0] });
      const window = g.op("Slice", [table, windowStart, windowEnd, g.integers([3])]);
      return g.op("GatherElements", [g.reshape(g.op("MatMul", [content, window]), 0, 0, -1), picks], { axis: 2 });
    };
    const [q, k] = [byHead("query", asking, queries.slots), byHead("key", x, all.slots)];
    const content = g.op("FusedMatMul", [q, k], { transB: 1 });
    const position = g.op("Add", [
      againstPositions(q, "key", queries.toKey),
      againstPositions(k, "query", queries.toQuery),
    ]);
    const scores = g.op("Add", [content, g.op("Reshape", [position, g.op("Shape", [content])])]);
    const scaled = g.op("Add", [g.op("Mul", [scores, g.scalar((3 * headWidth) ** -0.5)]), mask]);
    const attended = g.op("MatMul", [g.op("Softmax", [scaled]), byHead("value", x, all.slots)]);
    const packed = g.op("Gather", [g.reshape(attended, -1, headWidth), queries.back]);
    x = afterAttention(layer, asking, g.reshape(packed, -1, width));
  }
  return g.encode(dense("classifier", g.op("Gelu", [dense("pooler.dense", x)])));
}

import { Graph } from "./graph.js";
import { layersOf } from "./layers.js";
import { openSafetensors } from "./safetensors.js";

const LAYERS = 12;
const HEADS = 12;
const WIDTH = 384;

/** The multilingual embedder, from `input_ids` and `token_type_ids` of rows that are all as long to token vectors. */
export function bertGraph(weightsFile: string): Uint8Array {
  const g = new Graph();
  const { rows, dense, norm, afterAttention } = layersOf(g, openSafetensors(weightsFile).tensor, 1e-12);
  const ids = g.input("input_ids", "I64", 2);
  const length = g.op("Gather", [g.op("Shape", [ids]), g.integers([1], [])]);
  const positions = g.op("Range", [g.integers([0], []), length, g.integers([1], [])]);
  const words = rows("embeddings.word_embeddings", ids);
  const typed = g.op("Add", [words, rows("embeddings.token_type_embeddings", g.input("token_type_ids", "I64", 2))]);
  const placed = g.op("Add", [typed, rows("embeddings.position_embeddings", positions)]);
  const byHead = g.op("Concat", [g.op("Shape", [ids]), g.integers([HEADS, WIDTH / HEADS])], { axis: 0 });
  const swap = { perm: [0, 2, 1, 3] };

  let x = g.reshape(norm("embeddings.LayerNorm", placed), -1, WIDTH);
  for (let index = 0; index < LAYERS; index++) {
    const layer = `encoder.layer.${index}`;
    const project = (name: string): string =>
      g.op("Transpose", [g.op("Reshape", [dense(`${layer}.attention.self.${name}`, x), byHead])], swap);
    const scores = g.op("FusedMatMul", [project("query"), project("key")], {
      transB: 1,
      alpha: (WIDTH / HEADS) ** -0.5,
    });
    const attended = g.op("MatMul", [g.op("Softmax", [scores]), project("value")]);
    x = afterAttention(layer, x, g.reshape(g.op("Transpose", [attended], swap), -1, WIDTH));
  }
  return g.encode({ tokens: [x, "F32"] });
}

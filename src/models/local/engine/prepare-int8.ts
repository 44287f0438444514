import { renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { Graph, type Value } from "./graph.js";
import { quantisedWeights } from "./int8.js";
import { layersOf } from "./layers.js";
import { evaluate } from "./onnx.js";
import { DENSE_LAYERS, layerName, PROJECTED, positionTable, type ReaderShape } from "./reader-graph.js";
import { isWhole, type NewTensor, openSafetensors, writeSafetensors } from "./safetensors.js";

/** The number in the name goes up when the contents change, and the file is then made again. */
export const int8File = (weightsFile: string): string => join(dirname(weightsFile), "model.int8-1.safetensors");

/** Makes the reader's int8 weights and position tables from its safetensors file, unless that was done before. */
export async function prepareInt8(weightsFile: string, shape: ReaderShape, runtime: string): Promise<void> {
  const target = int8File(weightsFile);
  if (isWhole(target)) return;
  const { tensor } = openSafetensors(weightsFile);
  const made: [string, NewTensor][] = [];
  // A layer at a time, so that this needs no more memory than answering does.
  for (let index = 0; index < shape.layers; index++) {
    const g = new Graph();
    const layers = layersOf(g, tensor, shape.epsilon);
    const outputs: Record<string, [Value, "F32" | "I8"]> = {};
    for (const name of DENSE_LAYERS.map((dense) => `${layerName(index)}.${dense}`)) {
      const { integers, scales } = quantisedWeights(g, layers.weight(`${name}.weight`), tensor(`${name}.weight`).dims);
      outputs[`${name}.integers`] = [integers, "I8"];
      outputs[`${name}.scales`] = [scales, "F32"];
    }
    for (const name of PROJECTED.map((dense) => `${layerName(index)}.${dense}`)) {
      outputs[`${name}.positions`] = [positionTable(g, layers, name, shape), "F32"];
    }
    made.push(...Object.entries(await evaluate(runtime, g.encode(outputs), dirname(weightsFile))));
  }
  const partial = `${target}.${process.pid}.partial`;
  try {
    writeSafetensors(partial, made);
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}

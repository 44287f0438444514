// Dense layers in 8-bit integers. Each token has a scale of its own, so no row depends on its neighbours.
// A few huge activations and weights would leave the rest almost no resolution. So both are first turned by the
// same rotation, which spreads those over a block of channels and leaves the product as it was.
import type { Graph, Value } from "./graph.js";
import type { Layers } from "./layers.js";
import type { StoredTensor } from "./safetensors.js";

const BLOCK = 64;
const LARGEST = 127;
const ZERO = 128;
const I8 = 3;

const parity = (bits: number): number => (bits === 0 ? 0 : (bits & 1) ^ parity(bits >>> 1));

/** A Hadamard matrix. Its rows' signs are scrambled, so that channels which move together do not add up. */
function rotation(g: Graph): Value {
  const entry = (row: number, column: number): number =>
    (parity(row & column) ^ parity(row & (row >> 3) & 7) ? -1 : 1) / Math.sqrt(BLOCK);
  return g.floats(
    Array.from({ length: BLOCK * BLOCK }, (_, at) => entry(Math.floor(at / BLOCK), at % BLOCK)),
    [BLOCK, BLOCK],
  );
}

const rotated = (g: Graph, x: Value, by: Value, width: number): Value =>
  g.reshape(g.op("MatMul", [g.reshape(x, -1, BLOCK), by]), -1, width);

function largestOfRows(g: Graph, x: Value): Value {
  return g.op("ReduceMax", [g.op("Abs", [x])], { axes: [1] });
}

const scaleFor = (g: Graph, largest: Value): Value =>
  g.op("Div", [g.op("Max", [largest, g.floats([1e-12], [])]), g.floats([LARGEST], [])]);

/** A matrix of weights as integers and a scale for each output. */
export function quantisedWeights(
  g: Graph,
  weights: Value,
  [outputs = 0, inputs = 0]: number[],
): { integers: Value; scales: Value } {
  const turned = rotated(g, weights, rotation(g), inputs);
  // AVX2 adds two neighbouring products in 16 bits, so the sum of two neighbours must fit the range as well.
  const pairs = g.op("MatMul", [g.reshape(turned, -1, 2), g.floats([1, 1], [2, 1])]);
  const scales = scaleFor(g, g.op("Max", [largestOfRows(g, turned), largestOfRows(g, g.reshape(pairs, outputs, -1))]));
  const integers = g.op("Cast", [g.op("Round", [g.op("Div", [turned, scales])])], { to: I8 });
  return { integers: g.op("Transpose", [integers]), scales: g.reshape(scales, -1) };
}

/** A dense layer on the `.integers` and `.scales` that `quantisedWeights` made. */
export function int8Dense(g: Graph, prepared: (name: string) => StoredTensor, { weight }: Layers): Layers["dense"] {
  const by = rotation(g);
  const zero = g.byte(ZERO);
  const quantised = new Map<Value, { bytes: Value; scales: Value }>();
  function quantise(x: Value, width: number): { bytes: Value; scales: Value } {
    const turned = rotated(g, x, by, width);
    const scales = scaleFor(g, largestOfRows(g, turned));
    const flat = g.reshape(scales, -1);
    const zeros = g.op("Expand", [zero, g.op("Shape", [flat])]);
    return { bytes: g.op("QuantizeLinear", [turned, flat, zeros], { axis: 0 }), scales };
  }
  return (name, x, beside = (product) => product) => {
    const integers = prepared(`${name}.integers`);
    const input = quantised.get(x) ?? quantise(x, integers.dims[0] ?? 0);
    quantised.set(x, input);
    const weights = [g.stored(integers), g.floats([1], []), g.stored(prepared(`${name}.scales`))];
    const product = g.op("MatMulIntegerToFloat", [input.bytes, ...weights, zero]);
    return g.op("Add", [beside(g.op("Mul", [product, input.scales])), weight(`${name}.bias`)]);
  };
}

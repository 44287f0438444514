import { basename } from "node:path";
import proto, { type onnx } from "onnx-proto";
import type { StoredTensor } from "./safetensors.js";

const TYPES: Record<string, number> = { F32: 1, U8: 2, I8: 3, I32: 6, I64: 7, F16: 10, BF16: 16 };
const FLOAT = 1;
const EXTERNAL = 1;
const CONTRIBUTED = ["Gelu", "BiasGelu", "SkipLayerNormalization", "FusedMatMul", "MatMulIntegerToFloat"];
const FLOAT_ATTRIBUTES = ["epsilon", "alpha"];

/** The name of a tensor in the graph. */
export type Value = string;

function attribute([name, value]: [string, number | number[]]): onnx.IAttributeProto {
  if (Array.isArray(value)) return { name, type: 7, ints: value };
  return FLOAT_ATTRIBUTES.includes(name) ? { name, type: 1, f: value } : { name, type: 2, i: value };
}

/** Builds an ONNX graph whose weights stay in a safetensors file, so that no converted copy is needed. */
export class Graph {
  readonly #nodes: onnx.INodeProto[] = [];
  readonly #initializers: onnx.ITensorProto[] = [];
  readonly #inputs: onnx.IValueInfoProto[] = [];

  input(name: string, type: "F32" | "I32" | "I64", rank: number): Value {
    const dim = Array.from({ length: rank }, () => ({}));
    this.#inputs.push({ name, type: { tensorType: { elemType: TYPES[type], shape: { dim } } } });
    return name;
  }

  op(opType: string, input: Value[], attributes: Record<string, number | number[]> = {}): Value {
    const output = `${opType}${this.#nodes.length}`;
    const domain = CONTRIBUTED.includes(opType) ? "com.microsoft" : "";
    this.#nodes.push({
      name: output,
      opType,
      domain,
      input,
      output: [output],
      attribute: Object.entries(attributes).map(attribute),
    });
    return output;
  }

  #initializer(tensor: onnx.ITensorProto): Value {
    const name = `constant${this.#initializers.length}`;
    this.#initializers.push({ name, ...tensor });
    return name;
  }

  integers(values: number[], dims: number[] = [values.length]): Value {
    return this.#initializer({ dataType: TYPES.I64, dims, int64Data: values });
  }

  floats(values: number[], dims: number[]): Value {
    return this.#initializer({ dataType: FLOAT, dims, floatData: values });
  }

  byte(value: number): Value {
    return this.#initializer({ dataType: TYPES.U8, dims: [], int32Data: [value] });
  }

  /** A tensor of the weights file, in the type that it is stored in. */
  stored({ file, type, dims, offset, length }: StoredTensor): Value {
    const place = Object.entries({ location: basename(file), offset, length });
    const externalData = place.map(([key, value]) => ({ key, value: String(value) }));
    return this.#initializer({ dataType: TYPES[type], dims, dataLocation: EXTERNAL, externalData });
  }

  /** A tensor of another file, whose bytes go into the graph. */
  carried({ type, dims }: StoredTensor, rawData: Uint8Array): Value {
    return this.#initializer({ dataType: TYPES[type], dims, rawData });
  }

  float(value: Value): Value {
    return this.op("Cast", [value], { to: FLOAT });
  }

  reshape(value: Value, ...dims: number[]): Value {
    return this.op("Reshape", [value, this.integers(dims)]);
  }

  encode(outputs: Record<string, [Value, "F32" | "I8"]>): Uint8Array {
    const named = Object.entries(outputs).map(([name, [value]]) => ({
      opType: "Identity",
      input: [value],
      output: [name],
    }));
    return proto.onnx.ModelProto.encode({
      irVersion: 8,
      opsetImport: [{ version: 17 }, { domain: "com.microsoft", version: 1 }],
      graph: {
        name: "sayso",
        node: [...this.#nodes, ...named],
        initializer: this.#initializers,
        input: this.#inputs,
        output: Object.entries(outputs).map(([name, [, type]]) => ({
          name,
          type: { tensorType: { elemType: TYPES[type] } },
        })),
      },
    }).finish();
  }
}

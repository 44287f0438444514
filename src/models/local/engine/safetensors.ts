import { closeSync, openSync, readSync, realpathSync, statSync, writeFileSync } from "node:fs";

/** Where one tensor lies in a file. */
export interface StoredTensor {
  file: string;
  type: string;
  dims: number[];
  offset: number;
  length: number;
}

const LONGEST_HEADER = 2 ** 24;

function readBytes(path: string, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(length);
  const handle = openSync(path, "r");
  try {
    if (readSync(handle, bytes, 0, length, offset) < length) throw new Error(`${path} is cut short`);
    return bytes;
  } finally {
    closeSync(handle);
  }
}

export const bytesOf = ({ file, offset, length }: StoredTensor): Buffer => readBytes(file, offset, length);

export interface Safetensors {
  metadata: Record<string, string>;
  has(name: string): boolean;
  tensor(name: string): StoredTensor;
}

/** Reads the index of a safetensors file. */
export function openSafetensors(path: string): Safetensors {
  const file = realpathSync(path);
  const headerLength = Number(readBytes(file, 0, 8).readBigUInt64LE());
  if (headerLength > LONGEST_HEADER) throw new Error(`${path} is not a safetensors file`);
  const { __metadata__: metadata = {}, ...header } = JSON.parse(readBytes(file, 8, headerLength).toString());
  const { size } = statSync(file);
  const tensors = new Map(
    Object.keys(header).map((name) => {
      const { dtype, shape, data_offsets: span } = header[name];
      if (8 + headerLength + span[1] > size) throw new Error(`${path} is cut short`);
      return [name, { file, type: dtype, dims: shape, offset: 8 + headerLength + span[0], length: span[1] - span[0] }];
    }),
  );
  return {
    metadata,
    has: (name) => tensors.has(name),
    tensor(name) {
      const tensor = tensors.get(name);
      if (!tensor) throw new Error(`${path} has no tensor ${name}`);
      return tensor;
    },
  };
}

export function isWhole(path: string): boolean {
  try {
    return Boolean(openSafetensors(path));
  } catch {
    return false;
  }
}

export interface NewTensor {
  data: Float32Array | Int8Array;
  dims: readonly number[];
}

export function writeSafetensors(path: string, tensors: readonly [string, NewTensor][]): void {
  let end = 0;
  const entries = tensors.map(([name, { data, dims }]) => {
    end += data.byteLength;
    return [
      name,
      { dtype: data instanceof Int8Array ? "I8" : "F32", shape: dims, data_offsets: [end - data.byteLength, end] },
    ];
  });
  const index = JSON.stringify(Object.fromEntries(entries));
  // Padded, so that the tensors are aligned when the file is mapped into memory.
  const header = Buffer.from(index.padEnd(Math.ceil((index.length + 8) / 64) * 64 - 8));
  writeFileSync(path, Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header]));
  for (const [, { data }] of tensors) writeFileSync(path, data, { flag: "a" });
}

import { deflateSync, inflateSync } from "node:zlib";

/** Numbers as a learned file holds them: each is a signed byte times `scale`, and the bytes are deflated. */
export interface Packed {
  scale: number;
  /** Base64 of a zlib stream. */
  bytes: string;
}

export const packBytes = (bytes: ArrayBufferView): string =>
  deflateSync(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength), { level: 4 }).toString("base64");

/** Throws unless the text holds `length` bytes, whole. */
export function unpackBytes(text: string, length: number): Buffer {
  const bytes = inflateSync(Buffer.from(text, "base64"), { maxOutputLength: length + 1 });
  if (bytes.length !== length) throw new Error(`${bytes.length} numbers are stored where ${length} belong`);
  return bytes;
}

/** Rounds to a byte each. Of more than `most` that are not zero, the smallest are dropped. */
export function pack(values: Float32Array, most = values.length): Packed {
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i] ?? 0));
  const scale = Number((largest / 127).toPrecision(6)) || 1;
  const bytes = new Int8Array(values.length);
  const ofSize = new Int32Array(128);
  for (let i = 0; i < values.length; i++) {
    if (values[i] === 0) continue;
    bytes[i] = Math.round((values[i] ?? 0) / scale);
    const size = Math.abs(bytes[i] ?? 0);
    ofSize[size] = (ofSize[size] ?? 0) + 1;
  }
  let [least, kept] = [127, ofSize[127] ?? 0];
  while (least > 1 && kept + (ofSize[least - 1] ?? 0) <= most) kept += ofSize[--least] ?? 0;
  if (least > 1) for (let i = 0; i < bytes.length; i++) if (Math.abs(bytes[i] ?? 0) < least) bytes[i] = 0;
  return { scale, bytes: packBytes(bytes) };
}

export function unpack({ scale, bytes }: Packed, length: number): Float32Array {
  const { buffer, byteOffset } = unpackBytes(bytes, length);
  const values = new Float32Array(new Int8Array(buffer, byteOffset, length));
  for (let i = 0; i < length; i++) values[i] = scale * (values[i] ?? 0);
  return values;
}

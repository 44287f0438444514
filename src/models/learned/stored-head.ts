// A head as a learned file holds it.
import { deflateSync, inflateSync } from "node:zlib";
import { z } from "zod";
import type { Linear } from "../../stats/linear.js";
import type { Head } from "./head.js";
import { MOST_NGRAMS, type Vocabulary, vocabularyOf } from "./ngrams.js";

/** The most n-gram weights that are kept. More make the file larger and no answer better. */
const MOST_NGRAM_WEIGHTS = 300_000;
const HASH_BYTES = 3;

const number = z.number().min(-1e6).max(1e6);
/** Each number is a signed byte times `scale`, and `bytes` is the base64 of their zlib stream. */
export const packed = z.object({ scale: number, bytes: z.string() });
const linear = z.object({ weights: packed, bias: z.array(number) });

export const storedHead = z.object({
  blend: z.array(number).length(5),
  frequency: z.array(number),
  gates: z.array(
    z.object({ outcome: z.int().min(0), hint: z.enum(["logit", "description"]), weights: z.array(number).length(4) }),
  ),
  unfamiliar: number.optional(),
  pooling: z.array(number).length(4).optional(),
  byStart: z.literal(true).optional(),
  embedding: linear,
  centroids: z.object({ counts: z.array(z.int().min(0).max(64)), vectors: packed }),
  ngrams: linear
    .extend({ count: z.int().min(0).max(MOST_NGRAMS), hashes: z.string(), rarity: packed, unseen: number })
    .optional(),
  reader: linear.optional(),
});

export type StoredHead = z.infer<typeof storedHead>;
type Packed = z.infer<typeof packed>;
type StoredLinear = z.infer<typeof linear>;
type StoredNgrams = NonNullable<StoredHead["ngrams"]>;

const packBytes = (bytes: ArrayBufferView): string =>
  deflateSync(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength), { level: 4 }).toString("base64");

/** Throws unless the text holds `length` bytes, whole. */
function unpackBytes(text: string, length: number): Buffer {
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

const short = (value: number): number => Number(value.toFixed(4));

const storeLinear = ({ weights, bias }: Linear, most?: number): StoredLinear => ({
  weights: pack(weights, most),
  bias: Array.from(bias, short),
});

function storeNgrams({ hashes, rarity, unseen }: Vocabulary, weights: Linear): StoredNgrams {
  const bytes = Buffer.alloc(HASH_BYTES * hashes.length);
  for (const [feature, hash] of hashes.entries()) bytes.writeUIntBE(hash, HASH_BYTES * feature, HASH_BYTES);
  const known = { count: hashes.length, hashes: packBytes(bytes), rarity: pack(rarity), unseen: short(unseen) };
  return { ...storeLinear(weights, MOST_NGRAM_WEIGHTS), ...known };
}

export function storeHead(head: Head): StoredHead {
  const { blend, frequency, gates, unfamiliar, pooling, byStart, embedding, centroids, ngrams, reader } = head;
  const all = centroids.flat();
  const vectors = new Float32Array(all.length * (all[0]?.length ?? 0));
  for (const [index, vector] of all.entries()) vectors.set(vector, index * vector.length);
  return {
    blend: blend.map(short),
    frequency: frequency.map(short),
    gates: gates.map((gate) => ({ ...gate, weights: gate.weights.map(short) })),
    unfamiliar: unfamiliar && short(unfamiliar),
    pooling: pooling?.map(short),
    byStart,
    embedding: storeLinear(embedding),
    centroids: { counts: centroids.map((own) => own.length), vectors: pack(vectors) },
    ngrams: ngrams && storeNgrams(ngrams.vocabulary, ngrams.linear),
    reader: reader && storeLinear(reader),
  };
}

function restoreVocabulary({ count, hashes, rarity, unseen }: StoredNgrams): Vocabulary {
  const bytes = unpackBytes(hashes, HASH_BYTES * count);
  const hashAt = (_: unknown, feature: number): number => bytes.readUIntBE(HASH_BYTES * feature, HASH_BYTES);
  return vocabularyOf(Int32Array.from({ length: count }, hashAt), unpack(rarity, count), unseen);
}

/** Throws unless the parts fit one another, a question of `outcomes` outcomes and an embedder of `dimensions`. */
export function restoreHead(stored: StoredHead, outcomes: number, dimensions: number): Head {
  const { frequency, gates, embedding, centroids, ngrams, reader } = stored;
  const lists = [frequency, centroids.counts, embedding.bias, ngrams?.bias, reader?.bias];
  const gatesFit = gates.length < outcomes && gates.every(({ outcome }) => outcome < outcomes);
  if (!gatesFit || lists.some((list) => list && list.length !== outcomes)) {
    throw new Error(`the weights are not for the question's ${outcomes} outcomes`);
  }
  const restore = ({ weights, bias }: StoredLinear, features: number): Linear => ({
    weights: unpack(weights, features * outcomes),
    bias: new Float32Array(bias),
  });
  const vectors = unpack(centroids.vectors, dimensions * centroids.counts.reduce((sum, count) => sum + count, 0));
  let taken = 0;
  const nextVector = (): Float32Array => vectors.subarray(dimensions * taken, dimensions * ++taken);
  return {
    ...stored,
    embedding: restore(embedding, dimensions),
    centroids: centroids.counts.map((length) => Array.from({ length }, nextVector)),
    ngrams: ngrams && { vocabulary: restoreVocabulary(ngrams), linear: restore(ngrams, ngrams.count) },
    reader: reader && restore(reader, outcomes),
  };
}

// A head as version 1 of the learned file holds it.
import { z } from "zod";
import type { Linear } from "../../stats/linear.js";
import type { Head } from "./head.js";
import { pack, packBytes, unpack, unpackBytes } from "./matrix.js";
import { MOST_NGRAMS, type Vocabulary, vocabularyOf } from "./ngrams.js";

/** The most n-gram weights that are kept. More make the file larger and no answer better. */
const MOST_NGRAM_WEIGHTS = 300_000;
const HASH_BYTES = 3;

const number = z.number().min(-1e6).max(1e6);
const packed = z.object({ scale: number, bytes: z.string() });
const linear = z.object({ weights: packed, bias: z.array(number) });

export const storedHead = z.object({
  blend: z.array(number).length(5),
  frequency: z.array(number),
  gates: z.array(
    z.object({ outcome: z.int().min(0), hint: z.enum(["logit", "description"]), weights: z.array(number).length(4) }),
  ),
  unfamiliar: number.optional(),
  embedding: linear,
  landmarks: z.object({ counts: z.array(z.int().min(0).max(64)), vectors: packed }),
  ngrams: linear
    .extend({ count: z.int().min(0).max(MOST_NGRAMS), hashes: z.string(), rarity: packed, unseen: number })
    .optional(),
  reader: linear.optional(),
});

export type StoredHead = z.infer<typeof storedHead>;
type StoredLinear = z.infer<typeof linear>;
type StoredNgrams = NonNullable<StoredHead["ngrams"]>;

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

export function storeHead({
  blend,
  frequency,
  gates,
  unfamiliar,
  embedding,
  landmarks,
  ngrams,
  reader,
}: Head): StoredHead {
  const all = landmarks.flat();
  const vectors = new Float32Array(all.length * (all[0]?.length ?? 0));
  for (const [index, vector] of all.entries()) vectors.set(vector, index * vector.length);
  return {
    blend: blend.map(short),
    frequency: frequency.map(short),
    gates: gates.map((gate) => ({ ...gate, weights: gate.weights.map(short) })),
    ...(unfamiliar !== undefined && { unfamiliar: short(unfamiliar) }),
    embedding: storeLinear(embedding),
    landmarks: { counts: landmarks.map((own) => own.length), vectors: pack(vectors) },
    ...(ngrams && { ngrams: storeNgrams(ngrams.vocabulary, ngrams.linear) }),
    ...(reader && { reader: storeLinear(reader) }),
  };
}

function restoreVocabulary({ count, hashes, rarity, unseen }: StoredNgrams): Vocabulary {
  const bytes = unpackBytes(hashes, HASH_BYTES * count);
  const hashAt = (_: unknown, feature: number): number => bytes.readUIntBE(HASH_BYTES * feature, HASH_BYTES);
  return vocabularyOf(Int32Array.from({ length: count }, hashAt), unpack(rarity, count), unseen);
}

/** Throws unless the parts fit one another, a question of `outcomes` outcomes and an embedder of `dimensions`. */
export function restoreHead(stored: StoredHead, outcomes: number, dimensions: number): Head {
  const { blend, frequency, gates, unfamiliar, embedding, landmarks, ngrams, reader } = stored;
  const lists = [frequency, landmarks.counts, embedding.bias, ngrams?.bias, reader?.bias];
  const gatesFit = gates.length < outcomes && gates.every(({ outcome }) => outcome < outcomes);
  if (!gatesFit || lists.some((list) => list && list.length !== outcomes)) {
    throw new Error(`the weights are not for the question's ${outcomes} outcomes`);
  }
  const restore = ({ weights, bias }: StoredLinear, features: number): Linear => ({
    weights: unpack(weights, features * outcomes),
    bias: new Float32Array(bias),
  });
  const vectors = unpack(landmarks.vectors, dimensions * landmarks.counts.reduce((sum, count) => sum + count, 0));
  let taken = 0;
  const nextVector = (): Float32Array => vectors.subarray(dimensions * taken, dimensions * ++taken);
  return {
    blend,
    frequency,
    gates,
    unfamiliar,
    embedding: restore(embedding, dimensions),
    landmarks: landmarks.counts.map((length) => Array.from({ length }, nextVector)),
    ngrams: ngrams && { vocabulary: restoreVocabulary(ngrams), linear: restore(ngrams, ngrams.count) },
    reader: reader && restore(reader, outcomes),
  };
}

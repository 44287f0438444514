// Learned files depend on these hashes, so nothing here can change what a text turns into.
import type { FeatureRow } from "../../stats/linear.js";

/** How often each n-gram occurs in a text, by its hash. */
export type NgramCounts = Map<number, number>;

/** The n-grams that a model has weights for. A feature's number is its place among the hashes. */
export interface Vocabulary {
  /** In rising order. */
  hashes: Int32Array;
  /** Where the hashes with each value of the top bits begin, which finds one sooner than a Map does. */
  starts: Int32Array;
  /** Each feature's inverse document frequency. */
  rarity: Float32Array;
  /** The rarity of an n-gram that is not known. */
  unseen: number;
}

export const MOST_NGRAMS = 2 ** 16;
const LOW_BITS = 12;

/** A run of letters and digits, or any other one character. Scripts without spaces go a character at a time. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+|\S/gu;
const LONGEST_RUN = 4;
const SPACE = 32;
const FNV_OFFSET = 0x811c9dc5;

const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

/** The hashed words, word pairs and character runs of a text, whatever its letter case. Hashes have 24 bits. */
export function ngramCounts(text: string): NgramCounts {
  const counts: NgramCounts = new Map();
  const count = (hash: number): void => {
    const folded = ((hash >>> 24) ^ hash) & 0xffffff;
    counts.set(folded, (counts.get(folded) ?? 0) + 1);
  };
  const wordSeed = mix(mix(FNV_OFFSET, 0), 1);
  const runSeed = mix(mix(FNV_OFFSET, 0), 2);
  let previous = wordSeed;
  for (const token of text.normalize("NFKC").toLowerCase().match(TOKEN) ?? []) {
    let word = wordSeed;
    let pair = mix(previous, SPACE);
    for (let i = 0; i < token.length; i++) {
      word = mix(word, token.charCodeAt(i));
      pair = mix(pair, token.charCodeAt(i));
    }
    count(word);
    count(pair);
    previous = word;
    if (token.length < 2) continue;
    // The word is read with a space on either side, so that runs tell its start and end.
    for (let start = -1; start < token.length; start++) {
      let run = mix(runSeed, start < 0 ? SPACE : token.charCodeAt(start));
      for (let i = start + 1; i < start + LONGEST_RUN && i <= token.length; i++) {
        run = mix(run, i < token.length ? token.charCodeAt(i) : SPACE);
        count(run);
      }
    }
  }
  return counts;
}

export function vocabularyOf(hashes: Int32Array, rarity: Float32Array, unseen: number): Vocabulary {
  const starts = new Int32Array(2 ** (24 - LOW_BITS) + 1);
  for (let top = 0, feature = 0; top < starts.length; top++) {
    while (feature < hashes.length && (hashes[feature] ?? 0) >> LOW_BITS < top) feature++;
    starts[top] = feature;
  }
  return { hashes, starts, rarity, unseen };
}

/** The commonest of the n-grams that occur in `leastTexts` or more. `frequency` has how many of `total` texts each is in. */
export function commonNgrams(frequency: NgramCounts, total: number, leastTexts: number): Vocabulary {
  const common = [...frequency].filter(([, seen]) => seen >= leastTexts);
  if (common.length > MOST_NGRAMS) common.sort((a, b) => b[1] - a[1] || a[0] - b[0]).splice(MOST_NGRAMS);
  const hashes = Int32Array.from(common, ([hash]) => hash).sort();
  const rarityOf = (seen = 1): number => 1 + Math.log((1 + total) / (1 + seen));
  return vocabularyOf(
    hashes,
    Float32Array.from(hashes, (hash) => rarityOf(frequency.get(hash))),
    rarityOf(),
  );
}

function featureOf(hash: number, { hashes, starts }: Vocabulary): number {
  const end = starts[(hash >> LOW_BITS) + 1] ?? 0;
  for (let feature = starts[hash >> LOW_BITS] ?? 0; feature < end; feature++)
    if (hashes[feature] === hash) return feature;
  return -1;
}

/** TF-IDF features. They have unit length with the unknown n-grams counted in, so strange text gives a short row. */
export function ngramRow(counts: NgramCounts, vocabulary: Vocabulary): FeatureRow {
  const { rarity, unseen } = vocabulary;
  const indices = new Int32Array(counts.size);
  const values = new Float32Array(counts.size);
  let known = 0;
  let squares = 0;
  counts.forEach((count, hash) => {
    const feature = featureOf(hash, vocabulary);
    const value = (count === 1 ? 1 : 1 + Math.log(count)) * (feature < 0 ? unseen : (rarity[feature] ?? 0));
    squares += value * value;
    if (feature < 0) return;
    indices[known] = feature;
    values[known++] = value;
  });
  const scale = 1 / Math.sqrt(squares);
  for (let i = 0; i < known; i++) values[i] = scale * (values[i] ?? 0);
  return { indices: indices.subarray(0, known), values: values.subarray(0, known) };
}

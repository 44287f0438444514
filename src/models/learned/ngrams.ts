// Learned files depend on these hashes, so nothing here can change what a text turns into.
import type { FeatureRow } from "./linear.js";

/** How often each n-gram occurs in a text, by its hash. */
export type NgramCounts = Map<number, number>;

/** The n-grams that a model has weights for. */
export interface Vocabulary {
  /** Each known hash's feature number. */
  features: Map<number, number>;
  /** Each feature's inverse document frequency. */
  rarity: Float32Array;
  /** The rarity of an n-gram that is not known. */
  unseen: number;
}

export interface NgramOptions {
  /** Also count runs of two to four characters within a word, which see through typos and endings. Default: true. */
  characters?: boolean;
  /** Keeps the n-grams of one field apart from those of another. */
  field?: number;
  /** Counts to add to. */
  into?: NgramCounts;
}

/** A run of letters and digits, or any other one character. Scripts without spaces go a character at a time. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+|\S/gu;
const LONGEST_RUN = 4;
const SPACE = 32;
const FNV_OFFSET = 0x811c9dc5;

const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

/** The hashed words, word pairs and character runs of a text, whatever its letter case. Hashes have 24 bits. */
export function ngramCounts(text: string, options: NgramOptions = {}): NgramCounts {
  const { characters = true, field = 0, into: counts = new Map() } = options;
  const count = (hash: number): void => {
    const folded = ((hash >>> 24) ^ hash) & 0xffffff;
    counts.set(folded, (counts.get(folded) ?? 0) + 1);
  };
  const wordSeed = mix(mix(FNV_OFFSET, field), 1);
  const runSeed = mix(mix(FNV_OFFSET, field), 2);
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
    if (!characters || token.length < 2) continue;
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

interface VocabularyLimits {
  most?: number;
  leastTexts?: number;
}

/** Adds one text to the count of the texts that each n-gram occurs in. */
export function tally(frequency: Map<number, number>, counts: NgramCounts): void {
  for (const hash of counts.keys()) frequency.set(hash, (frequency.get(hash) ?? 0) + 1);
}

/** The `most` n-grams that occur in the most texts, of those in `leastTexts` or more, numbered in order of hash. */
export function vocabularyOf(texts: Iterable<NgramCounts>, limits?: VocabularyLimits): Vocabulary {
  const frequency = new Map<number, number>();
  let total = 0;
  for (const counts of texts) {
    total++;
    tally(frequency, counts);
  }
  return vocabularyFrom(frequency, total, limits);
}

/** As `vocabularyOf`, from the tally of `total` texts. */
export function vocabularyFrom(
  frequency: ReadonlyMap<number, number>,
  total: number,
  { most = 2 ** 16, leastTexts = 1 }: VocabularyLimits = {},
): Vocabulary {
  const kept = [...frequency]
    .filter(([, seen]) => seen >= leastTexts)
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .slice(0, most)
    .sort((a, b) => a[0] - b[0]);
  const rarityOf = (seen: number): number => 1 + Math.log((1 + total) / (1 + seen));
  return {
    features: new Map(kept.map(([hash], feature) => [hash, feature])),
    rarity: Float32Array.from(kept, ([, seen]) => rarityOf(seen)),
    unseen: rarityOf(1),
  };
}

/** TF-IDF features. They have unit length with the unknown n-grams counted in, so strange text gives a short row. */
export function ngramRow(counts: NgramCounts, { features, rarity, unseen }: Vocabulary): FeatureRow {
  const indices: number[] = [];
  const values: number[] = [];
  let squares = 0;
  counts.forEach((count, hash) => {
    const feature = features.get(hash);
    const value = (count === 1 ? 1 : 1 + Math.log(count)) * (feature === undefined ? unseen : (rarity[feature] ?? 0));
    squares += value * value;
    if (feature === undefined) return;
    indices.push(feature);
    values.push(value);
  });
  const scale = 1 / Math.sqrt(squares);
  return { indices: new Int32Array(indices), values: new Float32Array(values.map((value) => value * scale)) };
}

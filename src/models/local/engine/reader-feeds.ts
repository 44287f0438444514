import type { Feeds } from "./onnx.js";

const BUCKETS = 256;
const EXACT = BUCKETS / 2;
const PADDING = -1e4;

/** The row of the position table for a query that stands `distance` tokens after its key. Far ones share rows. */
function positionRow(distance: number): number {
  const far = Math.abs(distance);
  const bucket = far <= EXACT ? far : EXACT + Math.ceil(((EXACT - 1) * Math.log(far / EXACT)) / Math.log(511 / EXACT));
  return Math.min(2 * BUCKETS - 1, Math.max(0, Math.sign(distance) * bucket + BUCKETS));
}

const vector = (data: Int32Array | BigInt64Array): Feeds[string] => ({ data, dims: [data.length] });

/** Indexes between packed tokens, `[token, head]`, and padded rows, `[head, row, place]`. */
function layout(lengths: readonly number[], heads: number): { slots: Feeds[string]; back: Feeds[string] } {
  const longest = Math.max(...lengths);
  const slots = new Int32Array(heads * lengths.length * longest);
  const back = new Int32Array(heads * lengths.reduce((sum, length) => sum + length, 0));
  let packed = 0;
  for (const [row, length] of lengths.entries()) {
    for (let place = 0; place < length; place++) {
      for (let head = 0; head < heads; head++, packed++) {
        const slot = (head * lengths.length + row) * longest + place;
        slots[slot] = packed;
        back[packed] = slot;
      }
    }
  }
  return { slots: { data: slots, dims: [heads, lengths.length, longest] }, back: vector(back) };
}

/** The inputs of the reader's graph for rows of token ids. */
export function readerFeeds(rows: readonly (readonly number[])[], heads: number): Feeds {
  const lengths = rows.map((row) => row.length);
  const longest = Math.max(...lengths);
  const [start, end] = [positionRow(1 - longest), positionRow(longest - 1) + 1];
  const inWindow = Int32Array.from({ length: 2 * longest - 1 }, (_, index) => positionRow(index + 1 - longest) - start);
  const toKey = new Int32Array(longest * longest);
  const toQuery = new Int32Array(longest * longest);
  for (let query = 0, pair = 0; query < longest; query++) {
    for (let key = 0; key < longest; key++, pair++) {
      const position = inWindow[query - key + longest - 1] ?? 0;
      toKey[pair] = query * (end - start) + position;
      toQuery[pair] = key * (end - start) + position;
    }
  }
  const mask = new Float32Array(rows.length * longest).fill(PADDING);
  const firstTokens = new Int32Array(rows.length);
  let tokens = 0;
  for (const [row, length] of lengths.entries()) {
    mask.fill(0, row * longest, row * longest + length);
    firstTokens[row] = tokens;
    tokens += length;
  }
  const all = layout(lengths, heads);
  const first = layout(
    lengths.map(() => 1),
    heads,
  );
  return {
    ids: vector(Int32Array.from(rows.flat())),
    mask: { data: mask, dims: [1, rows.length, 1, longest] },
    windowStart: vector(BigInt64Array.of(BigInt(start))),
    windowEnd: vector(BigInt64Array.of(BigInt(end))),
    firstTokens: vector(firstTokens),
    "all.slots": all.slots,
    "all.back": all.back,
    "all.toKey": vector(toKey),
    "all.toQuery": vector(toQuery),
    "first.slots": first.slots,
    "first.back": first.back,
    "first.toKey": vector(toKey.slice(0, longest)),
    "first.toQuery": vector(toQuery.slice(0, longest)),
  };
}

import type { Feeds } from "./onnx.js";

const BUCKETS = 256;
const EXACT = BUCKETS / 2;
const UNSEEN = -1e4;

/**
 * What the reader reads in one go. With no branches, the answer is at the stem's first token. Otherwise there is one
 * at the first token of each branch, which is read as if it alone followed the stem, and which the stem does not see.
 */
export interface Row {
  stem: readonly number[];
  branches: readonly (readonly number[])[];
  /** Whether the adapter's side paths are added. */
  adapted: boolean;
}

export const lengthOf = ({ stem, branches }: Row): number =>
  branches.reduce((sum, branch) => sum + branch.length, stem.length);

/** The row of the position table for a query that stands `distance` tokens after its key. Far ones share rows. */
function positionRow(distance: number): number {
  const far = Math.abs(distance);
  const bucket = far <= EXACT ? far : EXACT + Math.ceil(((EXACT - 1) * Math.log(far / EXACT)) / Math.log(511 / EXACT));
  return Math.min(2 * BUCKETS - 1, Math.max(0, Math.sign(distance) * bucket + BUCKETS));
}

interface Token {
  id: number;
  position: number;
  /** 0 for the stem. */
  branch: number;
  /** Whether an answer is read here. */
  read: boolean;
  adapted: boolean;
}

/** A branch's first token stands in for the stem's, at position 0. Its others go on from the stem's end. */
const tokensOf = ({ stem, branches, adapted }: Row): Token[] =>
  [stem, ...branches].flatMap((ids, branch) =>
    ids.map((id, index) => ({
      id,
      position: branch === 0 || index === 0 ? index : stem.length + index - 1,
      branch,
      read: index === 0 && (branch > 0 || branches.length === 0),
      adapted,
    })),
  );

const vector = (data: Feeds[string]["data"]): Feeds[string] => ({ data, dims: [data.length] });

/** Indexes between packed tokens, `[token, head]`, and padded rows, `[head, row, place]`. */
function layout(rows: readonly Token[][], heads: number): Feeds {
  const longest = Math.max(...rows.map((row) => row.length));
  const slots = new Int32Array(heads * rows.length * longest);
  const back = new Int32Array(heads * rows.reduce((sum, row) => sum + row.length, 0));
  let packed = 0;
  for (const [row, { length }] of rows.entries()) {
    for (let place = 0; place < length; place++) {
      for (let head = 0; head < heads; head++, packed++) {
        const slot = (head * rows.length + row) * longest + place;
        slots[slot] = packed;
        back[packed] = slot;
      }
    }
  }
  return { slots: { data: slots, dims: [heads, rows.length, longest] }, back: vector(back) };
}

/** For each pair of a query and a key: whether it is seen, and where its two position scores lie. */
function pairs(queries: readonly Token[][], keys: readonly Token[][], inWindow: Int32Array): Feeds {
  const [height = 0, width = 0] = [queries, keys].map((rows) => Math.max(...rows.map((row) => row.length)));
  const [middle, windowWidth] = [(inWindow.length - 1) / 2, (inWindow.at(-1) ?? 0) + 1];
  const mask = new Float32Array(keys.length * height * width).fill(UNSEEN);
  const [toKey, toQuery] = [new Int32Array(mask.length), new Int32Array(mask.length)];
  for (const [row, ownKeys] of keys.entries()) {
    queries[row]?.forEach((query, down) => {
      ownKeys.forEach((key, across) => {
        const pair = (row * height + down) * width + across;
        const position = inWindow[middle + query.position - key.position] ?? 0;
        if (key.branch === query.branch || (key.branch === 0 && key.position > 0)) mask[pair] = 0;
        toKey[pair] = down * windowWidth + position;
        toQuery[pair] = across * windowWidth + position;
      });
    });
  }
  const dims = [keys.length, height * width];
  return {
    mask: { data: mask, dims: [1, keys.length, height, width] },
    toKey: { data: toKey, dims },
    toQuery: { data: toQuery, dims },
  };
}

/** The inputs of the reader's graph. `all.` is for the layers in which every token asks, and `read.` for the last. */
export function readerFeeds(rows: readonly Row[], heads: number): Feeds {
  const all = rows.map(tokensOf);
  const tokens = all.flat();
  const farthest = Math.max(...tokens.map(({ position }) => position));
  const [start, end] = [positionRow(-farthest), positionRow(farthest) + 1];
  const inWindow = Int32Array.from({ length: 2 * farthest + 1 }, (_, index) => positionRow(index - farthest) - start);
  const asking = Object.entries({ all, read: all.map((row) => row.filter(({ read }) => read)) });
  const attention = asking.flatMap(([name, queries]) => {
    const gains = Float32Array.from(queries.flat(), ({ adapted }) => Number(adapted));
    const feeds = { ...layout(queries, heads), ...pairs(queries, all, inWindow) };
    return Object.entries({ ...feeds, gains: { data: gains, dims: [gains.length, 1] } }).map(([part, feed]) => [
      `${name}.${part}`,
      feed,
    ]);
  });
  return {
    ids: vector(Int32Array.from(tokens, ({ id }) => id)),
    windowStart: vector(BigInt64Array.of(BigInt(start))),
    windowEnd: vector(BigInt64Array.of(BigInt(end))),
    reads: vector(Int32Array.from(tokens.flatMap(({ read }, index) => (read ? [index] : [])))),
    ...Object.fromEntries(attention),
  };
}

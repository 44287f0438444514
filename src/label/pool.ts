import { createHash } from "node:crypto";
import type { Input } from "../core/questions.js";
import type { Label } from "../journal/entry.js";

/** One distinct text of a file. */
export interface PoolRow {
  key: string;
  input: Input;
  characters: number;
  /** Of its first copy. */
  line: number;
  /** By question name. */
  labels: Map<string, Label>;
  /** The lowest that any of its copies drew, so that a text comes up as often as it occurs. */
  lot: number;
  /** Set where it got a label at an earlier time. It then stays in the pool, as one that was offered does. */
  isKept?: boolean;
  isOffered?: boolean;
  embedding?: Float32Array;
}

/** What is kept of the rows that have labels of the file's own, and as much again of those that have none. */
export const POOL = { rows: 10_000, characters: 20_000_000 };

/** Copies are counted in so many counters. Texts that share one draw as fairly, but by their order in the file. */
const COUNTERS = 2 ** 22;

const hashOf = (text: string): number => createHash("sha256").update(text).digest().readUIntBE(0, 6);

/** A fair sample of a file's texts that does not grow with the file: those that drew the lowest lots. */
export class Pool {
  /** Whether the whole file has been read. Until then the sample is of its top. */
  isWhole = false;
  readonly #copies = new Uint16Array(COUNTERS);
  readonly #byKey = new Map<string, PoolRow>();
  /** The lowest lot that was dropped, without labels and with. */
  readonly #ceilings = [1, 1];
  #added = { rows: 0, characters: 0 };
  #sorted: PoolRow[] | undefined;

  constructor(private readonly most = POOL) {}

  /** Lowest lot first. */
  get rows(): readonly PoolRow[] {
    this.#sorted ??= [...this.#byKey.values()].sort((a, b) => a.lot - b.lot);
    return this.#sorted;
  }

  get(key: string): PoolRow | undefined {
    return this.#byKey.get(key);
  }

  /** A lot goes by the text and not by its place, so a file that was sorted or has grown goes on with the same draw. */
  #lotOf(key: string): number {
    const counter = hashOf(key) % COUNTERS;
    const copy = this.#copies[counter] ?? 0;
    this.#copies[counter] = copy + 1;
    return hashOf(`${copy} ${key}`) / 2 ** 48;
  }

  add(row: Omit<PoolRow, "lot">): void {
    const lot = this.#lotOf(row.key);
    const known = this.#byKey.get(row.key);
    this.#sorted = undefined;
    if (known) {
      known.lot = Math.min(known.lot, lot);
      for (const [name, label] of row.labels) if (!known.labels.has(name)) known.labels.set(name, label);
    } else if (row.isKept || lot < (this.#ceilings[Math.sign(row.labels.size)] ?? 1)) {
      // A piece of a string keeps the whole of it alive, and a copy does not.
      this.#byKey.set(row.key, { ...row, input: structuredClone(row.input), lot });
      this.#added.characters += row.characters;
      if (++this.#added.rows > this.most.rows || this.#added.characters > this.most.characters) this.#trim();
    }
  }

  close(): void {
    this.#trim();
    this.isWhole = true;
  }

  #trim(): void {
    for (const kind of [0, 1]) {
      let characters = 0;
      const rows = this.rows.filter((row) => !row.isKept && !row.isOffered && Math.sign(row.labels.size) === kind);
      for (const [rank, row] of rows.entries()) {
        if (rank >= this.most.rows || characters > this.most.characters) {
          this.#ceilings[kind] = Math.min(this.#ceilings[kind] ?? 1, row.lot);
          this.#byKey.delete(row.key);
        }
        characters += row.characters;
      }
    }
    [this.#sorted, this.#added] = [undefined, { rows: 0, characters: 0 }];
  }

  /**
   * The first `share` of the rows, of which every one that drew so low a lot is here. It is empty until the whole file
   * has been read.
   */
  sample(share: number): readonly PoolRow[] {
    if (!this.isWhole) return [];
    const first = this.rows.slice(0, Math.floor(share * Math.min(this.rows.length, this.most.rows)));
    return first.filter(({ lot }) => lot < Math.min(...this.#ceilings));
  }
}

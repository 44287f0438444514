import type { Questions } from "../core/questions.js";
import { readInput } from "../models/learned/reading.js";
import { inputText } from "../text/input-text.js";
import { scopeOf } from "../text/readings.js";
import type { Pool, PoolRow } from "./pool.js";
import { FROM_FILE } from "./source.js";
import { type Context, doubtsOf, mostTelling } from "./teaching.js";

/** One row in so many is picked at random, and as large a part of the pool is set aside for that. */
const RANDOM_EVERY = 5;
/** More than a person labels before the next plan is made. */
const PLANNED = 40;
/** Few enough that plans keep coming while a large pool is embedded, and that a suggestion does not wait long. */
const EMBEDDED = { forPlan: 512, atOnce: 32, characters: 4000 };

/** A row to label, and those of the questions that it is wanted for. */
export interface Pick {
  row: PoolRow;
  names: string[];
  random: boolean;
}

type Embedded = PoolRow & { embedding: Float32Array };

const isEmbedded = (row: PoolRow): row is Embedded => row.embedding !== undefined;

/**
 * The order in which a file's rows are labelled. No row of the random sample is ever picked to teach, and no label of
 * it has a say in what is. So it stays a fair test of whatever is learned from the rest.
 */
export class Order {
  #plan: PoolRow[] = [];
  #picks = 0;

  constructor(
    private readonly pool: Pool,
    private readonly questions: Questions,
    private readonly context: Context & { verbatim?: boolean },
  ) {}

  /** The rows that are set aside for the random sample, in the order of drawing. */
  get sample(): readonly PoolRow[] {
    return this.pool.sample(1 / RANDOM_EVERY);
  }

  /** A row that is drawn is asked again if it has another kind of label, since leaving it out would flatter the model. */
  #wanted({ labels }: PoolRow, random: boolean): string[] {
    return Object.keys(this.questions).filter((name) => !(random ? labels.get(name)?.random : labels.has(name)));
  }

  /**
   * The draw is `fair` up to its first row without a random label. The rows after that are `waiting`, since those that
   * are `missing` before them may have been skipped for being hard, or be all that is new in the file. The file's own
   * random labels are of another draw, and always fair.
   */
  get draw(): Record<"fair" | "waiting" | "missing", PoolRow[]> {
    const isDone = (row: PoolRow): boolean => this.#wanted(row, true).length === 0;
    const cameRandom = ({ labels }: PoolRow): boolean =>
      labels.size > 0 && [...labels.values()].every(({ random, source }) => random && source === FROM_FILE);
    const rows = this.pool.isWhole ? this.pool.rows : [];
    const gap = rows.findIndex((row) => !isDone(row));
    const end = gap < 0 ? rows.length : gap;
    const later = this.sample.slice(end).filter((row) => !cameRandom(row));
    const rest = later.slice(0, later.findLastIndex(isDone) + 1);
    return {
      fair: rows.filter((row, at) => at < end || cameRandom(row)),
      waiting: rest.filter(isDone),
      missing: rest.filter((row) => !isDone(row)),
    };
  }

  /** The next row that is not `taken`. It never waits: until there is a plan, the rows come as they are. */
  next(onlyRandom: boolean, taken: ReadonlySet<string>): Pick | undefined {
    const { sample } = this;
    const among = (rows: readonly PoolRow[], random: boolean): Pick | undefined => {
      const row = rows.find((one) => !taken.has(one.key) && this.#wanted(one, random).length > 0);
      if (row) row.isOffered = true;
      return row && { row, names: this.#wanted(row, random), random };
    };
    if (onlyRandom) return among(sample, true);
    const isRandomsTurn = ++this.#picks % RANDOM_EVERY === 0;
    return (
      (isRandomsTurn ? among(sample, true) : undefined) ??
      among(this.#plan, false) ??
      // From the far end, where no row turns out to be of the sample once the rest of the file has been read.
      among(this.pool.rows.slice(sample.length).reverse(), false) ??
      among(sample, true)
    );
  }

  async #embed(rows: readonly PoolRow[]): Promise<void> {
    const { embed, verbatim } = this.context;
    const [scope = "verbatim"] = verbatim ? [] : Object.values(this.questions).map(scopeOf);
    const textOf = async ({ input }: PoolRow): Promise<string> =>
      inputText((await readInput(input, { scope, context: true })).asRow).slice(0, EMBEDDED.characters);
    for (let from = 0; from < rows.length; from += EMBEDDED.atOnce) {
      const some = rows.slice(from, from + EMBEDDED.atOnce);
      const embeddings = await embed(await Promise.all(some.map(textOf)));
      for (const [at, row] of some.entries()) row.embedding = embeddings[at];
    }
  }

  /** Embeds some more rows, first those that have labels, and says whether any are left. */
  async embedMore(): Promise<boolean> {
    const waiting = this.pool.rows.slice(this.sample.length).filter((row) => !isEmbedded(row));
    const labelled = this.pool.rows.filter((row) => !isEmbedded(row) && row.labels.size > 0);
    const open = waiting.filter(({ labels }) => labels.size === 0);
    await this.#embed([...labelled.slice(0, EMBEDDED.forPlan), ...open.slice(0, EMBEDDED.forPlan)]);
    return Math.max(labelled.length, open.length) > EMBEDDED.forPlan;
  }

  /** Chooses the rows that teach most, by the labels so far. */
  async replan(): Promise<void> {
    const rows = this.pool.rows.filter(isEmbedded);
    const aside = new Set(this.sample);
    const open = rows.filter((row) => !aside.has(row) && !row.isOffered && this.#wanted(row, false).length > 0);
    if (open.length === 0) return;
    const embeddings = open.map(({ embedding }) => embedding);
    let candidates = open.map((row) => ({ row, embedding: row.embedding, doubt: 0 }));
    for (const [name, question] of Object.entries(this.questions)) {
      const taught = rows.flatMap(({ embedding, labels }) => {
        const label = labels.get(name);
        return label && !label.random ? { embedding, label: label.value } : [];
      });
      const doubts = await doubtsOf(question, taught, embeddings, this.context);
      candidates = candidates.map((one, at) => ({ ...one, doubt: one.doubt + (doubts[at] ?? 0) }));
    }
    // A row that waits in somebody's page, or was skipped, speaks for those like it as a labelled one does.
    const known = rows.filter((row) => !aside.has(row) && (row.isOffered || this.#wanted(row, false).length === 0));
    const places = known.map(({ embedding }) => embedding);
    this.#plan = (await mostTelling(candidates, places, PLANNED, this.context.pause)).map(({ row }) => row);
  }
}

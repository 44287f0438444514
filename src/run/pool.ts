// The one way in which many rows go through a model: so many at once, in bounded memory, until they are done or doomed.
import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { DecisionModelError, type FailureKind } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";

/** A failure of one row alone. */
export interface Failed {
  error: string;
  kind?: FailureKind;
}

/**
 * One row's work. It gives `"answered"` or the row's own failure, or nothing if that says nothing of the model's health.
 * Whatever it throws stops the run.
 */
export type Work = (signal: AbortSignal) => Promise<"answered" | Failed | undefined>;

export interface PoolOptions {
  /** Rows in hand at once. A function is asked again for each row. */
  concurrency: number | (() => number);
  /** Aborting stops the run. */
  signal?: AbortSignal;
  /** After a stop, replies that are on their way have been paid for, so they get this long before their signal aborts. */
  graceMs?: number;
}

/** Long texts narrow the pool, so that it never holds much more than this. */
const MOST_CHARACTERS = 32 * 2 ** 20;
/** So many failures with no answer between them are no fault of the rows. */
const FAILURES_IN_A_ROW = { connection: 16, other: 200 };

/** A model on this machine sorts the calls that it has by length, so it gets many. */
export const concurrencyFor = ({ info }: Pick<DecisionModel, "info">): number => (info?.local ? 256 : 16);

export class Pool {
  readonly #queue = new PQueue();
  readonly #stop = new AbortController();
  readonly #calls = new AbortController();
  readonly #options: PoolOptions;
  readonly #onAbort = (): void => this.stop(this.#options.signal?.reason);
  #characters = 0;
  #failures = 0;
  #grace?: NodeJS.Timeout;
  /** Aborts, with the reason, as soon as the run is stopped. */
  readonly stopped: AbortSignal = this.#stop.signal;

  constructor(options: PoolOptions) {
    this.#options = options;
    setMaxListeners(0, this.#calls.signal);
    if (options.signal?.aborted) this.#onAbort();
    options.signal?.addEventListener("abort", this.#onAbort);
  }

  /** Starts nothing more. The first reason is the one that counts. */
  stop(reason: unknown): void {
    this.#stop.abort(reason);
    this.#grace ??= setTimeout(() => this.#calls.abort(this.stopped.reason), this.#options.graceMs ?? 1500);
  }

  /** Does the work when there is room for it, unless the run has stopped by then. It never rejects. */
  add(work: Work, characters = 0): Promise<void> {
    const { concurrency } = this.#options;
    this.#queue.concurrency = typeof concurrency === "number" ? concurrency : concurrency();
    this.#characters += characters;
    return this.#queue.add(async () => {
      try {
        if (!this.stopped.aborted) this.#count(await work(this.#calls.signal));
      } catch (error) {
        this.stop(error);
      }
      this.#characters -= characters;
    });
  }

  /** Resolves when another row may be read: none is waiting, and the ones in hand are not too long. */
  async #room(): Promise<void> {
    while (this.#queue.size > 0 || this.#characters >= MOST_CHARACTERS) {
      await new Promise<void>((resolve) => this.#queue.once("next", resolve));
    }
  }

  /** Waits until nothing is out any more. If the run was stopped, it then rejects with the reason. */
  async finish(): Promise<void> {
    await this.#queue.onIdle();
    clearTimeout(this.#grace);
    this.#options.signal?.removeEventListener("abort", this.#onAbort);
    this.stopped.throwIfAborted();
  }

  /** Hands each row to `start`, which may `add` work for it, reading no further ahead than there is room. Then finishes. */
  async feed<Row>(rows: Iterable<Row> | AsyncIterable<Row>, start: (row: Row) => unknown): Promise<void> {
    try {
      for await (const row of rows) {
        if (this.stopped.aborted) break;
        start(row);
        await this.#room();
      }
    } catch (error) {
      this.stop(error);
    }
    await this.finish();
  }

  #count(result: Awaited<ReturnType<Work>>): void {
    if (result === "answered") this.#failures = 0;
    else if (result && ++this.#failures >= FAILURES_IN_A_ROW[result.kind === "connection" ? "connection" : "other"]) {
      const message = `stopped after ${this.#failures} failures in a row, the last being: ${result.error}`;
      throw new DecisionModelError(message, { kind: result.kind ?? "server" });
    }
  }
}

/**
 * Does `work` for every row. Whatever it throws stops the run, and is thrown once nothing is out any more.
 * @example await runRows(texts, async (text, signal) => void scores.set(text, await read(text, signal)), { concurrency: 32 });
 */
export function runRows<Row>(
  rows: Iterable<Row> | AsyncIterable<Row>,
  work: (row: Row, signal: AbortSignal) => ReturnType<Work>,
  options: PoolOptions & { characters?: (row: Row) => number },
): Promise<void> {
  const pool = new Pool(options);
  return pool.feed(rows, (row) => pool.add((signal) => work(row, signal), options.characters?.(row)));
}

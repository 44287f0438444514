import { Pool } from "../run/pool.js";
import type { Session } from "./answerer.js";
import type { Progress } from "./progress.js";
import { type Source, type Task, taskOf } from "./source.js";

export interface AskOptions {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface Asking {
  /** Gives how many texts were asked about. After a stop it rejects, once nothing is out any more. */
  finished: Promise<number>;
  /** Whether the store has the last word on a row, counted from 0. Throws once the asking has stopped. */
  isSettled(index: number, task: Task): boolean;
  stop(reason: unknown): void;
}

/** Gets a reply into the store for every text that lacks one. Nothing waits for the output, or for a slow row. */
export function askAll(source: Source, progress: Progress, session: Session, options: AskOptions): Asking {
  const pool = new Pool({ concurrency: session.concurrency, signal: options.signal });
  pool.stopped.addEventListener("abort", () => session.halt(pool.stopped.reason));
  const out = new Set<string>();
  let [read, asked, done] = [0, 0, 0];

  function send(task: Task, isFirstTry: boolean): void {
    out.add(task.key);
    void pool.add(async (signal) => {
      const reply = await session.answer(task, signal);
      progress.checkModel(reply);
      out.delete(task.key);
      asked++;
      options.onProgress?.(++done, source.rowCount);
      if (!("error" in reply)) return "answered";
      // Rows that failed in an earlier run are not counted, so that a rerun gets past a long stretch of bad ones.
      return isFirstTry ? reply : undefined;
    }, task.characters);
  }

  const fed = pool.feed(source.rows(), (row) => {
    const task = taskOf(row, source.textColumns);
    const standing = "error" in task || out.has(task.key) ? "settled" : progress.store.standing(task.key);
    if ("error" in task || standing === "settled") done++;
    else send(task, standing === "new");
    read++;
  });
  return {
    finished: fed.then(() => {
      // A file that has grown meanwhile must not leave its reader waiting.
      read = Number.POSITIVE_INFINITY;
      return asked;
    }),
    isSettled(index, { key }) {
      pool.stopped.throwIfAborted();
      return index < read && !out.has(key);
    },
    stop: (reason) => pool.stop(reason),
  };
}

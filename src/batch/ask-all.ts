import { setMaxListeners } from "node:events";
import { DecisionModelError } from "../core/errors.js";
import type { Reply } from "../run/reply.js";
import type { Session } from "./answerer.js";
import type { Source } from "./source.js";
import type { Store } from "./store.js";
import { type Task, taskOf } from "./task.js";

export interface AskOptions {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** Long texts narrow the window, so that it never holds much more than this. */
const MOST_CHARACTERS_OUT = 32 * 2 ** 20;
/** After a stop, replies that are on their way have been paid for, so they get this long to arrive. */
const GRACE_MS = 1500;
/** So many failures with no answer between them are no fault of the rows. */
const FAILURES_IN_A_ROW = { connection: 16, other: 200 };

/** Throws when the endpoint seems to be down, or to turn every request down. */
function failureCounter(): (reply: Reply, isFirstTry: boolean) => void {
  let failures = 0;
  return (reply, isFirstTry) => {
    if (!("error" in reply)) failures = 0;
    // Rows that failed in an earlier run are not counted, so that a rerun gets past a long stretch of bad ones.
    else if (isFirstTry && ++failures >= FAILURES_IN_A_ROW[reply.kind === "connection" ? "connection" : "other"]) {
      const message = `stopped after ${failures} failures in a row, the last being: ${reply.error}`;
      throw new DecisionModelError(message, { kind: reply.kind ?? "server" });
    }
  };
}

export interface Asking {
  /** Gives how many texts were asked about. After a stop it rejects, once nothing is out any more. */
  finished: Promise<number>;
  /** Whether the store has the last word on a row, counted from 0. Throws once the asking has stopped. */
  isSettled(index: number, task: Task): boolean;
  stop(reason: unknown): void;
}

/** Gets a reply into the store for every text that lacks one. Nothing waits for the output, or for a slow row. */
export function askAll(source: Source, store: Store, session: Session, options: AskOptions): Asking {
  const { signal, onProgress } = options;
  const out = new Set<string>();
  const calls = new AbortController();
  setMaxListeners(0, calls.signal);
  const count = failureCounter();
  const tally = { characters: 0, read: 0, asked: 0, done: 0 };
  let stopped: { reason: unknown; grace: NodeJS.Timeout } | undefined;
  let wake = (): void => {};

  function stop(reason: unknown): void {
    if (stopped) return;
    stopped = { reason, grace: setTimeout(() => calls.abort(reason), GRACE_MS) };
    session.halt(reason);
  }

  async function until(isSo: () => boolean): Promise<void> {
    while (!isSo()) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  }

  async function send(task: Task, isFirstTry: boolean): Promise<void> {
    out.add(task.key);
    tally.characters += task.characters;
    try {
      count(await session.answer(task, calls.signal), isFirstTry);
      tally.asked++;
      onProgress?.(++tally.done, source.rowCount);
    } catch (error) {
      stop(error);
    }
    out.delete(task.key);
    tally.characters -= task.characters;
    wake();
  }

  const hasRoom = (): boolean => out.size < session.window() && tally.characters < MOST_CHARACTERS_OUT;
  const onAbort = (): void => stop(signal?.reason);

  async function sendAll(): Promise<void> {
    for await (const row of source.rows()) {
      if (stopped) return;
      const task = taskOf(row, source.textColumns);
      const standing = "error" in task || out.has(task.key) ? "settled" : store.standing(task.key);
      if ("error" in task || standing === "settled") tally.done++;
      else void send(task, standing === "new");
      tally.read++;
      if (!hasRoom()) await until(hasRoom);
    }
    // A file that has grown meanwhile must not leave its reader waiting.
    tally.read = Number.POSITIVE_INFINITY;
  }

  async function finish(): Promise<number> {
    signal?.addEventListener("abort", onAbort);
    await sendAll().catch(stop);
    await until(() => out.size === 0);
    signal?.removeEventListener("abort", onAbort);
    if (stopped) throw stopped.reason;
    return tally.asked;
  }

  return {
    finished: finish().finally(() => clearTimeout(stopped?.grace)),
    isSettled(index, { key }) {
      if (stopped) throw stopped.reason;
      return index < tally.read && !out.has(key);
    },
    stop,
  };
}

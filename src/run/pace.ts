import { setTimeout as sleep } from "node:timers/promises";

/** Hands out turns to send a request. Workers share one in Redis. */
export interface Turns {
  /** Takes a turn and gives 0, or gives the milliseconds until one may be free. */
  take(): number | Promise<number>;
  /** Gives out no turn for this long. */
  pause?(ms: number): void;
}

/** What every attempt at a hosted request waits for, retries included. */
export interface Pace {
  beforeAttempt(): Promise<void>;
  onPause(ms: number): void;
  /** Fails every attempt from now on. */
  halt(reason: unknown): void;
}

/** A timer fires late. A turn this overdue is still counted as on time, or a high rate would never be reached. */
export const SLACK_MS = 10;

/** Evenly spaced turns, `rate` a second. */
export function evenTurns(rate = Number.POSITIVE_INFINITY): Turns {
  let next = Number.NEGATIVE_INFINITY;
  return {
    take() {
      const now = performance.now();
      if (now < next) return next - now;
      next = (now - next > SLACK_MS ? now : next) + 1000 / rate;
      return 0;
    },
  };
}

export function paceOf(turns: Turns): Pace {
  const halted = new AbortController();
  const { signal } = halted;
  let waiting = 0;
  let line = Promise.resolve();
  async function waitForTurn(): Promise<void> {
    while (!signal.aborted) {
      const ms = await turns.take();
      if (ms === 0) return;
      // A halt ends the sleep, and is thrown by the caller.
      await sleep(Math.ceil(ms), undefined, { signal }).catch(() => {});
    }
  }
  return {
    async beforeAttempt() {
      if (waiting > 0 || (await turns.take()) > 0) {
        // Only the first in line asks for turns, so waiting costs the same however many wait.
        waiting++;
        line = line.then(waitForTurn, waitForTurn);
        await line.finally(() => waiting--);
      }
      signal.throwIfAborted();
    },
    onPause: (ms) => turns.pause?.(ms),
    halt: (reason) => halted.abort(reason),
  };
}

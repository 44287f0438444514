import { setImmediate } from "node:timers/promises";

/** Awaited often during long arithmetic. It lets other work run, and throws once the work is called off. */
export type Pause = () => Promise<void> | void;

const LONGEST_TURN_MS = 20;

export function pacing(signal: AbortSignal | undefined): Pause {
  let due = 0;
  return async () => {
    if (performance.now() < due) return;
    await setImmediate();
    signal?.throwIfAborted();
    due = performance.now() + LONGEST_TURN_MS;
  };
}

/** `items.map(change)`, with pauses. */
export async function mapPaced<T, U>(items: readonly T[], change: (item: T) => U, pause: Pause): Promise<U[]> {
  const changed: U[] = [];
  for (const item of items) {
    changed.push(change(item));
    if (changed.length % 32 === 0) await pause();
  }
  return changed;
}

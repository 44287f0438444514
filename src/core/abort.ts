// One listener a signal, however many calls share it: past ten, Node would print a warning.
const waiting = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

function waitersOf(signal: AbortSignal): Set<(reason: unknown) => void> {
  const known = waiting.get(signal);
  if (known) return known;
  const waiters = new Set<(reason: unknown) => void>();
  waiting.set(signal, waiters);
  signal.addEventListener("abort", () => {
    for (const reject of waiters) reject(signal.reason);
  });
  return waiters;
}

/** Settles as `work` does, but rejects with the signal's reason as soon as that aborts. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    const waiters = waitersOf(signal).add(reject);
    work.then(resolve, reject).finally(() => waiters.delete(reject));
  });
}

import { LRUCache } from "lru-cache";

/** A function of a text that remembers its last `max` results, so that memory stays flat. */
export function remembered<T extends object>(max: number, compute: (key: string) => T): (key: string) => T {
  const known = new LRUCache<string, T>({ max });
  return (key) => {
    const found = known.get(key);
    if (found) return found;
    // A piece of a string keeps the whole of it alive, and a copy does not.
    const copy = structuredClone(key);
    const made = compute(copy);
    known.set(copy, made);
    return made;
  };
}

type Work<T> = (key: string, signal?: AbortSignal) => Promise<T>;

/** The same for work that calls share. It stops with the call that began it, and one that still wants it begins anew. */
export function sharedWork<T>(max: number, work: Work<T>): Work<T> {
  const slotOf = remembered(max, (key): { key: string; result?: Promise<T> } => ({ key }));
  return async (key, signal) => {
    const slot = slotOf(key);
    while (slot.result) {
      try {
        return await slot.result;
      } catch {
        signal?.throwIfAborted();
      }
    }
    slot.result = work(slot.key, signal).catch((error) => {
      slot.result = undefined;
      throw error;
    });
    return slot.result;
  };
}

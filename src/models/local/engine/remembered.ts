import { LRUCache } from "lru-cache";

/** A function of a text that remembers its last `max` results, so that memory stays flat. */
export function remembered<T extends object>(max: number, compute: (key: string) => T): (key: string) => T {
  const known = new LRUCache<string, T>({ max, memoMethod: (key) => compute(key) });
  return (key) => known.memo(key);
}

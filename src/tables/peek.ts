/** Reads from `source` until `enough` says so. `all` then gives everything, what was read included. */
export async function peek<T>(
  source: AsyncIterable<T>,
  enough: (head: readonly T[]) => boolean,
): Promise<{ head: readonly T[]; all: AsyncIterable<T> }> {
  const rest = source[Symbol.asyncIterator]();
  const head: T[] = [];
  while (!enough(head)) {
    const next = await rest.next();
    if (next.done) break;
    head.push(next.value);
  }
  const unread = [...head];
  const all: AsyncIterableIterator<T> = {
    [Symbol.asyncIterator]: () => all,
    async next() {
      const value = unread.shift();
      return value === undefined ? rest.next() : { value };
    },
    return: async () => (await rest.return?.()) ?? { done: true, value: undefined },
  };
  return { head, all };
}

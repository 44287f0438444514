/** Remembers the last `size` results of a function of a text, so that memory stays flat. */
export function recent<T>(size: number, compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= size) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}

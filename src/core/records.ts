// Names come from users, so `__proto__` and `constructor` must be keys like any other.

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A record's own member, never an inherited one. */
export function own<T>(record: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

/** It is on every call's path, where `Object.fromEntries` is several times slower. */
export function recordOf<T>(names: readonly string[], value: (name: string, index: number) => T): Record<string, T> {
  const record: Record<string, T> = {};
  for (const [index, name] of names.entries()) {
    if (name === "__proto__")
      Object.defineProperty(record, name, { enumerable: true, writable: true, configurable: true });
    record[name] = value(name, index);
  }
  return record;
}

export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  change: (value: T, name: string) => U,
): Record<string, U> {
  // The name is one of the record's own keys.
  return recordOf(Object.keys(record), (name) => change(record[name] as T, name));
}

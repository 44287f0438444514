import type { Redis } from "ioredis";
import { KEYS, LIFE_MS, type Presence } from "./protocol.js";

// Times are Redis's own, since the machines' clocks may differ.
export const NOW = `local time = redis.call("TIME") local now = time[1] * 1000 + time[2] / 1000`;

const ANNOUNCE = `${NOW}
  redis.call("ZREMRANGEBYSCORE", KEYS[1], 0, now)
  redis.call("ZADD", KEYS[1], now + ${LIFE_MS}, ARGV[1])
  redis.call("PEXPIRE", KEYS[1], ${LIFE_MS})`;

const LIVING = `${NOW} return redis.call("ZRANGEBYSCORE", KEYS[1], now, "+inf")`;

/** A worker's entry in the list of those alive. */
export function presenceOf(client: Redis, presence: Presence): Record<"announce" | "withdraw", () => Promise<unknown>> {
  const entry = JSON.stringify({ id: crypto.randomUUID(), ...presence });
  return {
    announce: () => client.eval(ANNOUNCE, 1, KEYS.workers, entry),
    withdraw: () => client.zrem(KEYS.workers, entry),
  };
}

export async function livingWorkers(client: Redis): Promise<Presence[]> {
  const entries = await client.eval(LIVING, 1, KEYS.workers);
  return Array.isArray(entries) ? entries.map((entry) => JSON.parse(entry)) : [];
}

// What a batch and its workers leave for each other in Redis. None of it is the only copy of anything: the batch has
// the rows and the answers on its own disk, and sends again whatever Redis loses.
import type { Redis } from "ioredis";
import type { CheckedRequest } from "../../core/ask.js";
import type { Reply } from "../../run/reply.js";
import type { ModelIdentity } from "../identity.js";

/** Carries the format's version, so that releases that could misread each other never meet. */
export const PREFIX = "sayso:2";

export interface JobData extends CheckedRequest {
  batch: string;
  key: string;
  truncate?: boolean;
  verbatim?: boolean;
}

/** An entry of a batch's inbox: a text's reply, or why a worker gave up. */
export type Message = { key: string; reply: Reply } | { stopped: string };

/** What a worker says of itself, again and again while it lives. */
export interface Presence {
  model: ModelIdentity;
  concurrency: number;
}

export const HEARTBEAT_MS = 1000;
/** Whoever has missed this many heartbeats is gone. */
export const LIFE_MS = 5 * HEARTBEAT_MS;
/** How long replies wait for a batch that was killed. */
export const INBOX_SECONDS = 7 * 24 * 3600;

/** Each model has a queue of its own, so one file never gets the answers of two. */
export const queueName = (model: ModelIdentity): string => `rows-${model.digest}`;

export const jobId = (batch: string, key: string): string => `${batch}-${key}`;

export const KEYS = {
  workers: `${PREFIX}:workers`,
  inbox: (batch: string) => `${PREFIX}:inbox:${batch}`,
  /** Set for a while after a text is answered, so that a job sent twice is not paid for twice. */
  answered: (batch: string, key: string) => `${PREFIX}:answered:${batch}:${key}`,
  /** Set when a batch has stopped, so that workers drop the jobs that it left. */
  halted: (batch: string) => `${PREFIX}:halted:${batch}`,
  /** The time between requests that a batch asked for, the time of the next turn, and the pause after a 429. */
  pace: (model: ModelIdentity) => ["gap", "next", "pause"].map((name) => `${PREFIX}:${name}:${model.digest}`),
};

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

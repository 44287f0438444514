import type { Redis } from "ioredis";
import { SLACK_MS, type Turns } from "../../run/pace.js";
import type { ModelIdentity } from "../identity.js";
import { KEYS, NOW } from "./protocol.js";

// BullMQ's own limiter counts jobs, not retries, and lets a whole second's worth start at once.
const TAKE = `
  local pause = redis.call("PTTL", KEYS[3])
  if pause > 0 then return pause end
  local gap = math.max(tonumber(ARGV[1]), tonumber(redis.call("GET", KEYS[1]) or 0))
  ${NOW}
  local next = tonumber(redis.call("GET", KEYS[2]) or 0)
  if now < next then return math.ceil(next - now) end
  if gap == 0 then return 0 end
  if now - next > ${SLACK_MS} then next = now end
  redis.call("SET", KEYS[2], string.format("%.3f", next + gap), "PX", math.ceil(gap) + 1000)
  return 0`;

const PAUSE = `if redis.call("PTTL", KEYS[3]) < tonumber(ARGV[1]) then redis.call("SET", KEYS[3], 1, "PX", ARGV[1]) end`;

/** The turns of all of a model's workers. The lower of `rate` and a batch's rate holds, and a 429 pauses them all. */
export function sharedTurns(client: Redis, model: ModelIdentity, rate = Number.POSITIVE_INFINITY): Turns {
  const keys = KEYS.pace(model);
  return {
    take: async () => Number(await client.eval(TAKE, keys.length, ...keys, 1000 / rate)),
    // If this fails, the other workers meet a 429 of their own.
    pause: (ms) => void client.eval(PAUSE, keys.length, ...keys, Math.ceil(ms) + 1).catch(() => {}),
  };
}

/** Sets a batch's rate for `ms`, which should cover the jobs that it has out, in case it is killed. */
export function setRate(client: Redis, model: ModelIdentity, rate: number | undefined, ms: number): Promise<unknown> {
  const [gap = ""] = KEYS.pace(model);
  return rate === undefined ? client.del(gap) : client.set(gap, 1000 / rate, "PX", Math.ceil(ms));
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { codeOf, InvalidRequestError, messageOf, SaysoError } from "../../core/errors.js";
import { KEYS } from "./protocol.js";

export interface RedisOptions {
  /** `redis://` or `rediss://`. It may hold a password, so no message shows it. */
  redis: string;
  /** Hears of a lost connection, of waiting and of other things that need no action. */
  onNote?: (message: string) => void;
}

export interface Connection {
  bullmq: typeof import("bullmq");
  client: Redis;
  /** The server's host and port. */
  address: string;
}

const RECONNECT_MS = 500;
const IN_A_CLUSTER = /^(CROSSSLOT|MOVED|CLUSTERDOWN)\b|in cluster mode/;

/** Throws a message that says what to install, if the optional packages are not there. */
async function libraries(): Promise<[Connection["bullmq"], { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import("bullmq"), import("ioredis")]);
  } catch (error) {
    if (codeOf(error) !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new SaysoError(
      "--redis needs two packages that sayso does not install\nRun `npm install bullmq@6 ioredis` beside sayso (with -g if sayso is global).",
    );
  }
}

function addressOf(redis: string): string {
  const url = URL.canParse(redis) ? new URL(redis) : undefined;
  // An "@" after the host is a password that was not escaped, whose start would pass for the host and port.
  if (url?.host && /^rediss?:$/.test(url.protocol) && !(url.pathname + url.search + url.hash).includes("@")) {
    return url.host;
  }
  throw new InvalidRequestError(
    "--redis is not a Redis URL\nGive redis://HOST:PORT, or rediss:// for TLS. Percent-encode a password: redis://:PASSWORD@HOST.",
  );
}

/** Connects, or fails at once. Once connected, it outlasts any outage: commands wait until Redis is back. */
export async function connect({ redis, onNote }: RedisOptions): Promise<Connection> {
  const address = addressOf(redis);
  const [bullmq, { Redis }] = await libraries();
  const client = new Redis(redis, {
    password: process.env.SAYSO_REDIS_PASSWORD || undefined,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
  });
  let cause: unknown;
  // The library's errors carry the command that failed, which may be AUTH, so only their messages are passed on.
  client.on("error", (error) => {
    cause ??= error;
  });
  try {
    await client.connect();
    if (cause) throw cause;
    // Any cluster turns down a script whose keys lie in two slots, as these do and as a queue's would.
    await client.eval("return 1", 2, KEYS.workers, KEYS.inbox(""));
  } catch (error) {
    client.disconnect();
    const reason = messageOf(cause ?? error) || codeOf(cause);
    if (IN_A_CLUSTER.test(reason ?? "")) {
      throw new SaysoError(
        `Redis at ${address} is a cluster, which sayso cannot use\nGive a server with cluster mode off. A small one will do: it holds only the rows in flight.`,
      );
    }
    throw new SaysoError(
      `cannot use Redis at ${address}: ${reason}\nCheck that it is running, and the URL's password.`,
    );
  }
  let isLost = false;
  client.on("reconnecting", () => {
    if (!isLost) onNote?.(`lost Redis at ${address}; waiting for it to come back`);
    isLost = true;
  });
  client.on("ready", () => {
    onNote?.(`Redis at ${address} is back`);
    isLost = false;
  });
  return { bullmq, client, address };
}

/** Gives tidying up a moment, since with Redis down it would wait for ever. What is left behind expires or is skipped. */
export async function briefly(work: Promise<unknown>): Promise<void> {
  const over = new AbortController();
  await Promise.race([work.catch(() => {}), sleep(1000, undefined, { signal: over.signal })]);
  over.abort();
}

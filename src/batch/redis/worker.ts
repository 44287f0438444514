import { once } from "node:events";
import type { Job } from "bullmq";
import { messageOf } from "../../core/errors.js";
import { Pool } from "../../run/pool.js";
import { type Reply, replyTo } from "../../run/reply.js";
import type { PacedModel } from "../answerer.js";
import { briefly, type Connection } from "./connection.js";
import {
  HEARTBEAT_MS,
  INBOX_SECONDS,
  type JobData,
  KEYS,
  type Message,
  PREFIX,
  presenceOf,
  queueName,
} from "./protocol.js";

export interface WorkOptions {
  /** Aborting lets the rows in hand finish, and then ends the work. */
  signal: AbortSignal;
  /** For every batch, also one that does not ask for it. */
  truncate?: boolean;
  verbatim?: boolean;
  onNote?: (message: string) => void;
}

export interface WorkSummary {
  answered: number;
  failed: number;
}

// A killed worker's jobs go back to the queue once their locks have run out: within about ten seconds.
const RECOVERY = { lockDuration: 8000, lockRenewTime: 2000, stalledInterval: 1000, maxStalledCount: 1000 };
const ANSWERED_SECONDS = 30;
const POST = `
  redis.call("XADD", KEYS[1], "*", "json", ARGV[1])
  redis.call("EXPIRE", KEYS[1], ${INBOX_SECONDS})
  if KEYS[2] then redis.call("SET", KEYS[2], 1, "EX", ${ANSWERED_SECONDS}) end`;
/** How long the rows in hand get to finish. The batch sends the others again. */
const LEAVING_MS = 10_000;

/** Answers batches' rows until it is told to stop. It throws, and tells the batch, if its key or quota is no good. */
export async function work(connection: Connection, paced: PacedModel, options: WorkOptions): Promise<WorkSummary> {
  const { bullmq, client, address } = connection;
  const { model, identity, concurrency, pace } = paced;
  const summary = { answered: 0, failed: 0 };
  const presence = presenceOf(client, { model: identity, concurrency });
  const pool = new Pool({ concurrency, signal: options.signal, graceMs: LEAVING_MS });
  let hopeless: { error: unknown; batch: string } | undefined;

  async function post(batch: string, message: Message): Promise<void> {
    const answered = "reply" in message && "answers" in message.reply ? [KEYS.answered(batch, message.key)] : [];
    await client.eval(POST, 1 + answered.length, KEYS.inbox(batch), ...answered, JSON.stringify(message));
  }

  // A job that ends with nothing posted is sent again by its batch, if that still wants it.
  async function answer({ data: { batch, key, truncate, verbatim, ...request } }: Job<JobData>): Promise<void> {
    if (await client.exists(KEYS.answered(batch, key), KEYS.halted(batch))) return;
    let reply: Reply | undefined;
    // Failures in a row are the batch's to count, over all its workers.
    await pool.add(async (signal) => {
      try {
        const reading = { truncate: truncate || options.truncate, verbatim: verbatim || options.verbatim };
        reply = await replyTo(model, request, { ...reading, signal, origin: "batch" });
        summary["error" in reply ? "failed" : "answered"]++;
      } catch (error) {
        if (!pool.stopped.aborted) hopeless = { error, batch };
        throw error;
      }
    });
    if (reply) await post(batch, { key, reply });
  }

  const worker = new bullmq.Worker(queueName(identity), answer, {
    ...RECOVERY,
    connection: client,
    prefix: PREFIX,
    // Each slot has its next job at hand, so the trips to Redis round a job take none of the model's time.
    concurrency: 2 * concurrency,
    runRetryDelay: HEARTBEAT_MS,
  });
  // The connection reports an outage itself, and a job whose lock went with Redis has still posted its reply.
  const report = (error: unknown): void => {
    const message = messageOf(error);
    if (/^(OOM|READONLY|NOPERM|MISCONF)\b/.test(message)) options.onNote?.(`Redis says: ${message}`);
  };
  worker.on("error", report);
  await worker.waitUntilReady();
  await presence.announce();
  const heartbeat = setInterval(() => client.status === "ready" && presence.announce().catch(report), HEARTBEAT_MS);
  options.onNote?.(`ready to answer with ${identity.name}, ${concurrency} at a time, from Redis at ${address}`);

  if (!pool.stopped.aborted) await once(pool.stopped, "abort");
  clearInterval(heartbeat);
  pace.halt(pool.stopped.reason);
  const closed = worker.close();
  await briefly(presence.withdraw());
  if (hopeless) await briefly(post(hopeless.batch, { stopped: messageOf(hopeless.error) }));
  await Promise.allSettled([pool.finish()]);
  await briefly(closed);
  await briefly(worker.disconnect());
  if (hopeless) throw hopeless.error;
  return summary;
}

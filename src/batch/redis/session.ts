import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { untilAborted } from "../../core/abort.js";
import { messageOf, SaysoError } from "../../core/errors.js";
import type { Reply } from "../../run/reply.js";
import type { RunningBatch, Session } from "../answerer.js";
import type { ModelIdentity } from "../identity.js";
import type { Task } from "../source.js";
import { briefly, type Connection } from "./connection.js";
import {
  HEARTBEAT_MS,
  INBOX_SECONDS,
  type JobData,
  jobId,
  KEYS,
  LIFE_MS,
  livingWorkers,
  type Message,
  PREFIX,
  queueName,
} from "./protocol.js";
import { setRate } from "./shared-turns.js";

export interface SessionOptions {
  /** The most rows out at once, over all workers. By default, enough to keep them all busy. */
  concurrency?: number;
  /** Requests a second, over all workers. */
  rate?: number;
  onNote?: (message: string) => void;
}

/** Rows out for each that the workers can have in hand, so that a worker, even a new one, finds the next one waiting. */
const ROWS_PER_SLOT = 4;
/** Replies are left to gather this long, so that they are stored, and their successors sent, in bulk. */
const GATHER_MS = 10;
const JOB_OPTIONS = { removeOnComplete: true, removeOnFail: true };

/** Feeds the queue as it drains, takes the replies into the store, and sends again what Redis or a worker has lost. */
export async function redisSession(
  { bullmq, client, address }: Connection,
  model: ModelIdentity,
  { id: batch, questions, truncate, verbatim, keep }: RunningBatch,
  { concurrency, rate, onNote }: SessionOptions,
): Promise<Session> {
  const queue = new bullmq.Queue<JobData>(queueName(model), {
    connection: client,
    prefix: PREFIX,
    streams: { events: { maxLen: 100 } },
  });
  // The connection reports outages, and a command that fails says so itself.
  queue.on("error", () => {});
  const inbox = KEYS.inbox(batch);
  // A blocking read takes up a whole connection. The main one reports outages.
  const reader = client.duplicate().on("error", () => {});
  const out = new Map<string, { task: Task; since: number; resolve(reply: Reply): void }>();
  const [ended, failed] = [new AbortController(), new AbortController()];
  setMaxListeners(0, failed.signal);
  let unsent: Task[] = [];
  let missed = new Set<Task>();
  let slots = 1;
  let hasWorkers = true;
  let isHalted = false;
  let lastStop: { why: string; at: number } | undefined;

  const mostOut = (): number => concurrency ?? ROWS_PER_SLOT * slots;

  function fail(error: unknown): void {
    // Sending again is the heartbeat's job, so a command that was cut off with its connection is no failure.
    if (client.status !== "ready" || /^(LOADING|Connection is closed)/.test(messageOf(error))) return;
    failed.abort(new SaysoError(`Redis at ${address} failed: ${messageOf(error)}\nMend that, and run this again.`));
  }

  async function send(tasks: readonly Task[]): Promise<void> {
    const jobs = tasks
      .filter(({ key }) => out.has(key) && !isHalted)
      .map(({ key, input, warnings }) => ({
        name: "row",
        data: { batch, key, input, questions, warnings, truncate, verbatim },
        opts: { ...JOB_OPTIONS, jobId: jobId(batch, key) },
      }));
    // BullMQ ignores a job whose id it has, such as one that a killed run of this batch left.
    if (jobs.length > 0) await queue.addBulk(jobs);
  }

  async function receive(messages: readonly Message[]): Promise<void> {
    const replies = messages.filter((message) => "reply" in message);
    // An earlier run's answers are kept, and its failures are asked again.
    const wanted = replies.filter(({ key, reply }) => out.has(key) || "answers" in reply);
    try {
      keep(wanted);
    } catch (error) {
      failed.abort(error);
      throw error;
    }
    for (const { key, reply } of wanted) {
      out.get(key)?.resolve(reply);
      out.delete(key);
    }
    const last = messages.findLast((message) => "stopped" in message);
    // Nothing is out while an earlier run's messages are read.
    if (!last || out.size === 0) return;
    lastStop = { why: last.stopped, at: performance.now() };
    await checkWorkers();
  }

  /** Takes in the messages that come within `ms`, and counts them. Each is deleted only once it has been handled. */
  async function readInbox(ms: number): Promise<number> {
    // Always from the start: a restarted Redis may have brought deleted entries back, or count ids afresh.
    const streams = await reader.xread("COUNT", 1000, "BLOCK", ms, "STREAMS", inbox, "0");
    const entries = streams?.[0]?.[1] ?? [];
    if (entries.length === 0 || ended.signal.aborted) return 0;
    await receive(entries.map(([, [, json = ""]]) => JSON.parse(json)));
    await reader.xdel(inbox, ...entries.map(([id]) => id));
    return entries.length;
  }

  async function checkWorkers(): Promise<void> {
    const workers = (await livingWorkers(client)).filter((worker) => worker.model.digest === model.digest);
    // The others have carried on since then, so that is not why there may be none now.
    if (lastStop && performance.now() - lastStop.at > 2 * LIFE_MS) lastStop = undefined;
    if (workers.length > 0) slots = workers.reduce((sum, worker) => sum + worker.concurrency, 0);
    else if (lastStop) failed.abort(new SaysoError(`the last worker stopped: ${lastStop.why}`));
    else if (hasWorkers) onNote?.(`no worker has ${model.name} now; waiting for one`);
    hasWorkers = workers.length > 0;
  }

  async function heartbeat(): Promise<void> {
    await checkWorkers();
    if (rate !== undefined) await setRate(client, model, rate, 10 * HEARTBEAT_MS + (1000 * mostOut()) / rate);
    const overdue = performance.now() - HEARTBEAT_MS;
    const tasks = [...out.values()].filter(({ since }) => since < overdue).map(({ task }) => task);
    const queued = await Promise.all(tasks.map(({ key }) => client.exists(queue.toKey(jobId(batch, key)))));
    // A job that is gone may have left its reply in the inbox, so it is sent again only if a heartbeat brings none.
    const gone = tasks.filter((_, at) => queued[at] === 0);
    await send(gone.filter((task) => missed.has(task)));
    missed = new Set(gone);
  }

  async function repeat(step: () => Promise<unknown>): Promise<void> {
    while (!ended.signal.aborted) {
      await step().catch(async (error) => {
        fail(error);
        await sleep(HEARTBEAT_MS, undefined, { ref: false });
      });
    }
  }

  async function end(): Promise<void> {
    ended.abort();
    reader.disconnect();
    if (!isHalted) await briefly(client.del(inbox));
    if (rate !== undefined) await briefly(setRate(client, model, undefined, 0));
    await briefly(queue.close());
  }

  try {
    await client.del(KEYS.halted(batch));
    while ((await readInbox(1)) > 0);
    await heartbeat();
  } catch (error) {
    isHalted = true;
    await end();
    throw error;
  }
  void repeat(() => readInbox(HEARTBEAT_MS).then(() => sleep(GATHER_MS)));
  void repeat(() => sleep(HEARTBEAT_MS, undefined, { signal: ended.signal }).then(heartbeat, () => {}));

  return {
    concurrency: mostOut,
    answer(task, signal) {
      const reply = new Promise<Reply>((resolve) => out.set(task.key, { task, since: performance.now(), resolve }));
      if (unsent.push(task) === 1) {
        setImmediate(() => {
          send(unsent).catch(fail);
          unsent = [];
        });
      }
      return untilAborted(untilAborted(reply, failed.signal), signal);
    },
    halt() {
      isHalted = true;
      client.set(KEYS.halted(batch), 1, "EX", INBOX_SECONDS).catch(fail);
    },
    end,
  };
}

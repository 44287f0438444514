import { setTimeout as sleep } from "node:timers/promises";
import { untilAborted } from "../../core/abort.js";
import { InvalidRequestError } from "../../core/errors.js";
import type { Answerer } from "../answerer.js";
import type { Connection } from "./connection.js";
import { LIFE_MS, livingWorkers } from "./protocol.js";
import { redisSession, type SessionOptions } from "./session.js";

export interface WorkersOptions extends SessionOptions {
  /** The model whose workers to use, as `sayso worker` names it. By default, the one that all of them have. */
  model?: string;
  signal?: AbortSignal;
}

const POLL_MS = 100;
/** Workers that are started together take about this long to all be there. */
const PATIENCE_MS = 2000;

/** Has a batch answered by the workers on a Redis server, once there is one. The batch has no key and no model of its own. */
export async function redisAnswerer(connection: Connection, options: WorkersOptions): Promise<Answerer> {
  const { model: wanted, onNote, signal } = options;
  for (let waited = 0; ; waited += POLL_MS) {
    const workers = await untilAborted(livingWorkers(connection.client), signal);
    const models = [...new Map(workers.map(({ model }) => [model.digest, model])).values()];
    const [match, another] = models.filter(({ name }) => wanted === undefined || name === wanted);
    if (match && !another)
      return { identity: match, begin: (batch) => redisSession(connection, match, batch, options) };
    // A worker that was killed stays on the list for a while, so a clash is believed only if it lasts.
    if (models.length > 0 && waited > LIFE_MS) {
      const problem = match ? "the workers have different models, endpoints or fallbacks" : `no worker has ${wanted}`;
      throw new InvalidRequestError(
        `${problem}\nThey have: ${models.map(({ name }) => name).join(", ")}. Choose with --model, or start them alike.`,
      );
    }
    if (models.length === 0 && waited === PATIENCE_MS) {
      onNote?.(`waiting for a worker at ${connection.address}\nStart one with: sayso worker --redis URL`);
    }
    await untilAborted(sleep(POLL_MS), signal);
  }
}

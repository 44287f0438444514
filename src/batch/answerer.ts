import type { DecisionModel } from "../core/model.js";
import type { Questions } from "../core/questions.js";
import type { Pace } from "../run/pace.js";
import { type Reply, replyTo } from "../run/reply.js";
import type { Store } from "./store.js";
import type { Task } from "./task.js";

/** What tells one model's answers from another's. */
export interface ModelIdentity {
  /** For messages. */
  name: string;
  /** Also covers what the name does not: an endpoint, a fallback, a learned file's content. */
  digest: string;
}

export interface RunningBatch {
  /** The same in each of the batch's runs. */
  id: string;
  questions: Questions;
  store: Store;
}

/** One run's way to get texts answered. */
export interface Session {
  /** How many texts may be out at once. */
  window(): number;
  /** Resolves once the reply is in the store. A rejection stops the batch. */
  answer(task: Task, signal: AbortSignal): Promise<Reply>;
  /** Sends nothing more, though replies that are on their way still count. */
  halt(reason: unknown): void;
  /** After this, nothing more is put in the store. */
  end?(): Promise<void>;
}

/** Who answers a batch: a model in this process, or workers behind Redis. */
export interface Answerer {
  identity(signal?: AbortSignal): Promise<ModelIdentity>;
  begin(batch: RunningBatch): Promise<Session>;
}

/** A model, with what a batch needs to know about it. */
export interface PacedModel {
  model: DecisionModel;
  identity: ModelIdentity;
  concurrency: number;
  /** What the model's hosted requests wait for. */
  pace: Pace;
}

export function modelAnswerer({ model, identity, concurrency, pace }: PacedModel): Answerer {
  return {
    identity: async () => identity,
    begin: async ({ questions, store }) => ({
      window: () => concurrency,
      async answer({ key, input }, signal) {
        const reply = await replyTo(model, { input, questions }, signal);
        // A commit each. Sharing one saves CPU, but makes requests leave in bursts, and each then waits for its burst.
        store.keep(key, reply);
        return reply;
      },
      halt: pace.halt,
    }),
  };
}

import type { DecisionModel } from "../core/model.js";
import type { Questions } from "../core/questions.js";
import type { Pace } from "../run/pace.js";
import { type Reply, replyTo } from "../run/reply.js";
import type { ModelIdentity } from "./identity.js";
import type { Task } from "./source.js";

export interface RunningBatch {
  /** The same in each of the batch's runs. */
  id: string;
  questions: Questions;
  truncate?: boolean;
  verbatim?: boolean;
  /** Once this returns, the replies survive a kill. */
  keep(replies: readonly { key: string; reply: Reply }[]): void;
}

/** One run's way to get texts answered. */
export interface Session {
  /** How many texts may be out at once. */
  concurrency(): number;
  /** Resolves once the reply is kept. A rejection stops the batch. */
  answer(task: Task, signal: AbortSignal): Promise<Reply>;
  /** Sends nothing more, though replies that are on their way still count. */
  halt(reason: unknown): void;
  /** After this, nothing more is kept. */
  end?(): Promise<void>;
}

/** Who answers a batch: a model in this process, or workers behind Redis. */
export interface Answerer {
  identity: ModelIdentity;
  begin(batch: RunningBatch): Promise<Session>;
}

/** Gives a batch its answerer. For one that is half done, it hears which model that began with. */
export type AnswererFor = (begun?: ModelIdentity) => Promise<Answerer>;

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
    identity,
    begin: async ({ questions, truncate, verbatim, keep }) => ({
      concurrency: () => concurrency,
      async answer({ key, input, warnings }, signal) {
        const call = { signal, truncate, verbatim, origin: "batch" };
        const reply = await replyTo(model, { input, questions, warnings }, call);
        // A commit each. Sharing one saves CPU, but makes requests leave in bursts, and each then waits for its burst.
        keep([{ key, reply }]);
        return reply;
      },
      halt: pace.halt,
    }),
  };
}

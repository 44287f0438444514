import { setImmediate as nextTurn } from "node:timers/promises";
import PQueue from "p-queue";
import { untilAborted } from "../core/abort.js";
import { ask } from "../core/ask.js";
import { DecisionModelError, messageOf, SaysoError } from "../core/errors.js";
import type { DecisionModel, Source } from "../core/model.js";
import { BOARD_LIMITS } from "./definitions.js";
import type { Reply, Submission } from "./submission.js";

/** What became of a job, as the agent reads it. */
type JobResult = ({ status: "completed" } | { status: "failed"; reason: string; uncertain: boolean }) & {
  reply?: Reply;
  /** In the order of the questions. */
  sources?: Source[];
  warnings?: string[];
  /** The id of the decision in the journal. */
  decision_id?: string;
};

export interface Job {
  readonly id: string;
  readonly session: string;
  readonly submission: Submission;
  readonly submittedAt: number;
  finishedAt?: number;
  result?: JobResult;
}

function failure(error: unknown): JobResult {
  const uncertain = error instanceof DecisionModelError && error.uncertain;
  return { status: "failed", reason: messageOf(error), uncertain };
}

/** Asks once. A refused question fails the job, and the reply stays with it for the other answers. */
async function answer(model: DecisionModel, submission: Submission, signal: AbortSignal): Promise<JobResult> {
  const result = await ask(model, submission.request, { signal, origin: "tools", unnamed: true });
  const { id, answers, sources, warnings } = result;
  const kept = {
    reply: submission.reply(result),
    sources: Object.values(sources),
    ...(warnings.length > 0 && { warnings }),
    decision_id: id,
  };
  const refused = Object.values(answers).flatMap(({ type }, index) =>
    type === "refusal" ? `questions[${index}]` : [],
  );
  if (refused.length === 0) return { status: "completed", ...kept };
  const reason = `the model refused to answer ${refused.join(", ")}\nAny other answers are in the reply. Reword the question.`;
  return { status: "failed", reason, uncertain: false, ...kept };
}

/** Runs a few jobs at a time, queues a few more, and remembers the last ones. Each belongs to one session. */
export class JobBoard {
  /** In the order of submission. */
  readonly #jobs = new Map<string, Job>();
  readonly #unfinished = new Map<Job, { done: Promise<void>; controller: AbortController }>();
  /** In the order of finishing, so that a slow job is not the first to be forgotten. */
  readonly #finished: Job[] = [];
  readonly #queue = new PQueue({ concurrency: BOARD_LIMITS.running });
  #closed = false;

  get unfinished(): number {
    return this.#unfinished.size;
  }

  submit(session: string, submission: Submission, model: DecisionModel): Job {
    if (this.#closed) throw new SaysoError("sayso is shutting down, so nothing was submitted");
    if (this.#unfinished.size >= BOARD_LIMITS.running + BOARD_LIMITS.waiting) {
      throw new SaysoError(
        `the queue is full (${BOARD_LIMITS.running} jobs running, ${BOARD_LIMITS.waiting} waiting), so nothing was submitted\nWait for a job with decisions_status and wait_seconds, then submit again.`,
      );
    }
    const job = { id: crypto.randomUUID(), session, submission, submittedAt: Date.now() };
    const controller = new AbortController();
    const run = async (): Promise<void> =>
      this.#finish(job, await answer(model, submission, controller.signal).catch(failure));
    this.#jobs.set(job.id, job);
    // Not before the submitter has had its answer.
    this.#unfinished.set(job, { done: nextTurn().then(() => this.#queue.add(run)), controller });
    return job;
  }

  /** Another session's job is no more found than an unknown one. */
  find(session: string, id: string): Job | undefined {
    const job = this.#jobs.get(id);
    return job?.session === session ? job : undefined;
  }

  list(session: string): Job[] {
    return [...this.#jobs.values()].filter((job) => job.session === session);
  }

  /** Resolves when the job has finished, the time is up or the signal aborts. The job goes on in any case. */
  async wait(job: Job, { ms, signal }: { ms?: number; signal?: AbortSignal }): Promise<void> {
    const done = this.#unfinished.get(job)?.done;
    if (!done || ms === 0) return;
    let timer: NodeJS.Timeout | undefined;
    const timeUp = new Promise((resolve) => {
      if (ms !== undefined) timer = setTimeout(resolve, ms);
    });
    await untilAborted(Promise.race([done, timeUp]), signal).catch(() => {});
    clearTimeout(timer);
  }

  /** Fails the unfinished jobs, and takes no more. One that was waiting never reaches its model. */
  close(): void {
    this.#closed = true;
    const reason = new SaysoError("sayso shut down before the job finished");
    for (const { controller } of this.#unfinished.values()) controller.abort(reason);
  }

  #finish(job: Job, result: JobResult): void {
    job.result = result;
    job.finishedAt = Date.now();
    this.#unfinished.delete(job);
    this.#finished.push(job);
    const ofSession = this.#finished.filter(({ session }) => session === job.session);
    if (ofSession.length > BOARD_LIMITS.keptForSession) this.#forget(ofSession[0]);
    if (this.#finished.length > BOARD_LIMITS.keptInAll) this.#forget(this.#finished[0]);
  }

  #forget(job: Job | undefined): void {
    if (!job) return;
    this.#finished.splice(this.#finished.indexOf(job), 1);
    this.#jobs.delete(job.id);
  }
}

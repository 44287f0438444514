import { SaysoError } from "../core/errors.js";

export const BOARD_LIMITS = {
  running: 4,
  waiting: 64,
  keptForSession: 32,
  /** Over HTTP there are as many sessions as tokens, so the whole needs a bound too. */
  keptInAll: 256,
} as const;

export interface Job<Subject, Result> {
  readonly id: string;
  readonly session: string;
  readonly subject: Subject;
  readonly submittedAt: number;
  finishedAt?: number;
  result?: Result;
}

interface Unfinished<Result> {
  work(signal: AbortSignal): Promise<Result>;
  /** Called when the job finishes. */
  waiters: Set<() => void>;
}

/** Runs a few jobs at a time, queues a few more, and remembers the last ones. Each belongs to one session. */
export class JobBoard<Subject, Result> {
  /** In the order of submission. */
  readonly #jobs = new Map<string, Job<Subject, Result>>();
  readonly #unfinished = new Map<Job<Subject, Result>, Unfinished<Result>>();
  readonly #waiting: Job<Subject, Result>[] = [];
  /** In the order of finishing, so that a slow job is not the first to be forgotten. */
  readonly #finished: Job<Subject, Result>[] = [];
  readonly #running = new Set<AbortController>();
  readonly #failure: (error: unknown) => Result;
  #closed = false;

  /** `failure` gives the result of a job whose work threw. */
  constructor(failure: (error: unknown) => Result) {
    this.#failure = failure;
  }

  get unfinished(): number {
    return this.#unfinished.size;
  }

  submit(session: string, subject: Subject, work: Unfinished<Result>["work"]): Job<Subject, Result> {
    if (this.#closed) throw new SaysoError("sayso is shutting down, so nothing was submitted");
    if (this.#unfinished.size >= BOARD_LIMITS.running + BOARD_LIMITS.waiting) {
      throw new SaysoError(
        `the queue is full (${BOARD_LIMITS.running} jobs running, ${BOARD_LIMITS.waiting} waiting), so nothing was submitted\nWait for a job with decisions_status and wait_seconds, then submit again.`,
      );
    }
    const job = { id: crypto.randomUUID(), session, subject, submittedAt: Date.now() };
    this.#jobs.set(job.id, job);
    this.#unfinished.set(job, { work, waiters: new Set() });
    this.#waiting.push(job);
    // Not before the submitter has had its answer.
    if (this.#running.size < BOARD_LIMITS.running) setImmediate(() => this.#runNext());
    return job;
  }

  /** Another session's job is no more found than an unknown one. */
  find(session: string, id: string): Job<Subject, Result> | undefined {
    const job = this.#jobs.get(id);
    return job?.session === session ? job : undefined;
  }

  list(session: string): Job<Subject, Result>[] {
    return [...this.#jobs.values()].filter((job) => job.session === session);
  }

  /** Resolves when the job has finished, the time is up or the signal aborts. The job goes on in any case. */
  wait(job: Job<Subject, Result>, { ms, signal }: { ms?: number; signal?: AbortSignal } = {}): Promise<void> {
    const waiters = this.#unfinished.get(job)?.waiters;
    if (!waiters || ms === 0 || signal?.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const stop = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", stop);
        waiters.delete(stop);
        resolve();
      };
      const timer = ms === undefined ? undefined : setTimeout(stop, ms);
      signal?.addEventListener("abort", stop);
      waiters.add(stop);
    });
  }

  /** Aborts the running jobs, fails the waiting ones and takes no more. */
  close(): void {
    this.#closed = true;
    const reason = new SaysoError("sayso shut down before the job finished");
    for (const job of this.#waiting.splice(0)) this.#finish(job, this.#failure(reason));
    for (const controller of this.#running) controller.abort(reason);
  }

  async #runNext(): Promise<void> {
    const job = this.#running.size < BOARD_LIMITS.running ? this.#waiting.shift() : undefined;
    const unfinished = job && this.#unfinished.get(job);
    if (!unfinished) return;
    const controller = new AbortController();
    this.#running.add(controller);
    this.#finish(job, await unfinished.work(controller.signal).catch(this.#failure));
    this.#running.delete(controller);
    void this.#runNext();
  }

  #finish(job: Job<Subject, Result>, result: Result): void {
    job.result = result;
    job.finishedAt = Date.now();
    for (const waiter of this.#unfinished.get(job)?.waiters ?? []) waiter();
    this.#unfinished.delete(job);
    this.#finished.push(job);
    const ofSession = this.#finished.filter(({ session }) => session === job.session);
    if (ofSession.length > BOARD_LIMITS.keptForSession) this.#forget(ofSession[0]);
    if (this.#finished.length > BOARD_LIMITS.keptInAll) this.#forget(this.#finished[0]);
  }

  #forget(job: Job<Subject, Result> | undefined): void {
    if (!job) return;
    this.#finished.splice(this.#finished.indexOf(job), 1);
    this.#jobs.delete(job.id);
  }
}

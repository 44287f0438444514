import { untilAborted } from "../../core/abort.js";
import { DecisionModelError, InvalidRequestError } from "../../core/errors.js";
import type { CallOptions, DecisionModel, DecisionRequest, ModelResult } from "../../core/model.js";
import { wrap } from "../../core/wrap.js";
import { restate } from "./restate.js";

export interface RetryOptions {
  /** How often a call is tried, 6 by default. A rate limit does not count while other calls are getting through. */
  attempts?: number;
  /** The first wait, 500 ms by default. Each one after it is twice as long. */
  firstWaitMs?: number;
  /** The cap on any wait, the endpoint's Retry-After included. 60 s by default. */
  maxWaitMs?: number;
  /** The time that one call has for all its attempts and waits. 10 minutes by default. */
  deadlineMs?: number;
  /** Awaited before every attempt, once any pause is over: the place for a rate limiter. */
  beforeAttempt?(signal: AbortSignal): Promise<void>;
  /** Called when a busy endpoint starts or extends the shared pause. */
  onPause?(ms: number): void;
}

const DEFAULTS = { attempts: 6, firstWaitMs: 500, maxWaitMs: 60_000, deadlineMs: 600_000 };
export const RETRY_OPTIONS = [...Object.keys(DEFAULTS), "beforeAttempt", "onPause"];
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function checked(options: object): typeof DEFAULTS {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (typeof value !== "number" || !(value >= 0)) {
      throw new InvalidRequestError(`${name} of withRetry() is ${value}\nGive a number of at least 0.`);
    }
  }
  return { ...DEFAULTS, ...Object.fromEntries(given) };
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const slept = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return untilAborted(slept, signal).finally(() => clearTimeout(timer));
}

/** The endpoint is telling everyone to slow down, not failing one request. */
const isBusy = ({ kind, status, retryAfterMs }: DecisionModelError): boolean =>
  kind === "rate_limit" || status === 529 || retryAfterMs !== undefined;

/** Asks again after a failure that may pass. When the endpoint is busy, all callers of this model wait together. */
export function withRetry(model: DecisionModel, options: RetryOptions = {}): DecisionModel {
  const { beforeAttempt, onPause, ...numbers } = options;
  const { attempts, firstWaitMs, maxWaitMs, deadlineMs } = checked(numbers);
  let pause: { until: number; reason: DecisionModelError } | undefined;
  let successes = 0;

  async function persist(request: DecisionRequest, call: CallOptions & { signal: AbortSignal }): Promise<ModelResult> {
    const deadline = Date.now() + deadlineMs;
    let uncertain = false;
    let successesSeen = successes;
    for (let tries = 1, strikes = 0; ; tries++) {
      do {
        while (pause && pause.until > Date.now()) {
          if (pause.until >= deadline) throw restate(pause.reason, "its pause outlasts the deadline", uncertain);
          await sleep(pause.until - Date.now(), call.signal);
        }
        if (beforeAttempt) await untilAborted(beforeAttempt(call.signal), call.signal);
      } while (pause && pause.until > Date.now());
      try {
        const result = await untilAborted(Promise.resolve(model.decide(request, call)), call.signal);
        successes++;
        return result;
      } catch (error) {
        if (!(error instanceof DecisionModelError) || error.kind === "refused" || call.signal.aborted) throw error;
        if (error.kind !== "rate_limit" || successes === successesSeen) strikes++;
        successesSeen = successes;
        const backoff = firstWaitMs * 2 ** Math.max(0, strikes - 1) * (1 - Math.random() / 4);
        const wait = Math.min(maxWaitMs, error.retryAfterMs ?? backoff);
        const until = Date.now() + wait;
        const passing = error.retryable && error.kind !== "quota";
        if (passing && isBusy(error) && until > (pause?.until ?? 0)) {
          pause = { until, reason: error };
          onPause?.(wait);
        }
        if (!passing || strikes >= attempts || until >= deadline) {
          throw tries === 1 ? error : restate(error, `after ${tries} attempts`, uncertain);
        }
        uncertain ||= error.uncertain;
        await sleep(wait, call.signal);
      }
    }
  }

  return wrap(model, async (request, { signal, ...call } = {}) => {
    signal?.throwIfAborted();
    const controller = new AbortController();
    const expire = (): void => {
      const message = `${model.id} gave no answer within the deadline of ${deadlineMs / 1000} s\nTry again later.`;
      controller.abort(new DecisionModelError(message, { kind: "timeout", uncertain: true }));
    };
    const timer = setTimeout(expire, Math.min(deadlineMs, LONGEST_TIMER_MS));
    try {
      // Not `AbortSignal.any`, which would leave something on a batch's one signal for each of its rows.
      return await untilAborted(persist(request, { ...call, signal: controller.signal }), signal);
    } finally {
      clearTimeout(timer);
      if (signal?.aborted) controller.abort(signal.reason);
    }
  });
}

// Callers take turns at the model, so the many calls of a batch must count as one caller's.

/** So many calls at once are no batch yet: each has turns of its own, and a short one need not wait for a long one. */
const FEW_CALLS = 8;

const crowds = new WeakMap<object, { caller: number; calls: number }>();
let lastCaller = 0;
let moment: object | undefined;

/** Stands for this turn of the event loop. */
function thisMoment(): object {
  if (!moment) {
    setImmediate(() => {
      moment = undefined;
    });
  }
  moment ??= {};
  return moment;
}

/** Whose a call is. Those that share a signal belong together, as do those without one that are made at one moment. */
export function enterCall(signal: AbortSignal | undefined): { caller: number; leave(): void } {
  const bond = signal ?? thisMoment();
  const crowd = crowds.get(bond) ?? { caller: ++lastCaller, calls: 0 };
  crowds.set(bond, crowd);
  return { caller: ++crowd.calls > FEW_CALLS ? crowd.caller : ++lastCaller, leave: () => void crowd.calls-- };
}

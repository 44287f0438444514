import type { EventEmitter } from "node:events";
// Not the globals, which a program's own tests may fake and run forward.
import { clearInterval, setInterval } from "node:timers";
import { PULSE_MS } from "./protocol.js";

/** In missed pulses. A process that is only starting gets more. */
const MISSED = { stalled: 5, hung: 15, starting: 45 };

export interface Watchdog {
  /** Whether the process has been silent for some seconds, though it is not given up yet. */
  isStalled(): boolean;
  stop(): void;
}

/** Counts missed pulses and not time, so a machine that slept, or a program that was blocked, has missed one at most. */
export function watchdog(pulses: EventEmitter | null, onHung: (seconds: number) => void): Watchdog {
  let [missed, allowance] = [0, MISSED.starting];
  pulses?.on("data", () => {
    [missed, allowance] = [0, 0];
  });
  const timer = setInterval(() => {
    if (++missed === MISSED.hung + allowance) onHung((missed * PULSE_MS) / 1000);
  }, PULSE_MS).unref();
  return { isStalled: () => missed >= MISSED.stalled + allowance, stop: () => clearInterval(timer) };
}

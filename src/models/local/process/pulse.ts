// The main thread is blocked while a network loads or runs, so a thread of its own tells the parent that all is well.
import { Worker } from "node:worker_threads";
import { PULSE_MS } from "../protocol.js";

/** A main thread that is blocked for more pulses than this is stuck, on however slow a machine. */
const MOST_BLOCKED = 300;

// As text, so that it needs no file. It counts pulses and not time, which also passes while a machine sleeps.
const PULSE = `
const { writeSync } = require("node:fs");
const { workerData: { blocked, most, ms } } = require("node:worker_threads");
let orphaned = false;
function pulse() {
  // The main thread has had its chance to end the process in good order.
  if (orphaned) process.kill(process.pid, "SIGKILL");
  try {
    if (Atomics.add(blocked, 0, 1) < most) writeSync(1, ".");
  } catch (error) {
    orphaned = error.code !== "EAGAIN";
  }
}
pulse();
setInterval(pulse, ms);
`;

/** Writes a byte to stdout at each pulse. It falls silent if the main thread is stuck, and ends an orphan. */
export function startPulse({ ms = PULSE_MS, most = MOST_BLOCKED } = {}): void {
  const blocked = new Int32Array(new SharedArrayBuffer(4));
  setInterval(() => Atomics.store(blocked, 0, 0), ms).unref();
  new Worker(PULSE, { eval: true, execArgv: [], workerData: { blocked, most, ms } }).unref();
}

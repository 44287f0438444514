import { SingleBar } from "cli-progress";

export interface Progress {
  update(done: number, total?: number): void;
  stop(): void;
}

/** A bar with the rate and the time left, on stderr. Off a terminal it is a line every ten seconds. */
export function progressBar(task: string, total: number, unit = "rows"): Progress {
  const bar = new SingleBar({
    format: `${task} {bar} {value}/{total} ${unit}, {rate}/s, {eta_formatted} left`,
    barsize: 24,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    etaBuffer: 200,
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    linewrap: true,
  });
  let first: { done: number; time: number } | undefined;
  return {
    update(done, newTotal = total) {
      // The rate counts from the first update, so that rows done by an earlier run do not inflate it.
      first ??= { done, time: performance.now() };
      const seconds = (performance.now() - first.time) / 1000;
      const rate = seconds > 0 ? (done - first.done) / seconds : 0;
      const payload = { rate: rate.toFixed(rate < 10 ? 1 : 0) };
      total = newTotal;
      // Quick work shows no bar at all.
      if (bar.isActive) {
        bar.setTotal(total);
        bar.update(done, payload);
      } else if (seconds > (process.stderr.isTTY ? 0.2 : 2)) bar.start(total, done, payload);
    },
    stop: () => bar.stop(),
  };
}

import { SingleBar } from "cli-progress";

export interface Progress {
  update(done: number, total?: number): void;
  stop(): void;
}

/** The rate and the time left. Until something is done, neither is known. */
export function paceText(done: number, seconds: number, remaining: number): string {
  if (done <= 0 || seconds <= 0) return "";
  const rate = done / seconds;
  const left = Math.ceil(Math.max(0, remaining) / rate);
  const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
  const time = hours > 0 ? `${hours}h ${minutes}m` : minutes > 0 ? `${minutes}m ${left % 60}s` : `${left}s`;
  return `, ${rate.toFixed(rate < 10 ? 1 : 0)}/s, ${time} left`;
}

/** A bar with the rate and the time left, on stderr. Off a terminal it is a line every ten seconds. */
export function progressBar(task: string, total: number, unit = "rows"): Progress {
  const bar = new SingleBar({
    format: `${task} {bar} {value}/{total} ${unit}{pace}`,
    barsize: 24,
    barCompleteChar: "█",
    barIncompleteChar: "░",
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
      total = newTotal;
      const payload = { pace: paceText(done - first.done, seconds, total - done) };
      // Quick work shows no bar at all.
      if (bar.isActive) {
        bar.setTotal(total);
        bar.update(done, payload);
      } else if (seconds > (process.stderr.isTTY ? 0.2 : 2)) bar.start(total, done, payload);
    },
    stop: () => bar.stop(),
  };
}

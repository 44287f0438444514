import { type Command, InvalidArgumentError } from "commander";
import { type CostFlags, withCostFlags } from "./cost.js";
import { type ModelFlags, wholeNumber, withModelFlags } from "./values.js";

export interface PaceFlags extends ModelFlags, CostFlags {
  concurrency?: number;
  rate?: number;
}

const SECONDS: Record<string, number> = { s: 1, sec: 1, m: 60, min: 60, h: 3600, hour: 3600 };

/** Reads `5`, `0.5`, `300/min` or `1000/h` as requests a second. */
function perSecond(value: string): number {
  const [, count, unit = "s"] = /^(\d*\.?\d+)(?:\/(s|sec|m|min|h|hour))?$/.exec(value) ?? [];
  const rate = Number(count) / (SECONDS[unit] ?? 1);
  if (rate >= 1 / 3600) return rate;
  throw new InvalidArgumentError("Give requests a second, such as 5, or a count with a unit, such as 300/min.");
}

/** Adds the flags that `batch` and `worker` share. */
export const withPaceFlags = (command: Command): Command => withRateFlags(withCostFlags(withModelFlags(command)));

export function withRateFlags(command: Command): Command {
  return command
    .option("--concurrency <n>", "rows in hand at once (default: 16 hosted, 256 embedded)", wholeNumber(1, 10_000))
    .option("--rate <n>", "the most hosted requests a second, over all workers; or N/min", perSecond);
}

import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { isRecord } from "../core/records.js";
import { parseJson } from "../text/parse-json.js";
import { nudgeFolder } from "./switch.js";
import type { Verdict } from "./verdict.js";

const VERSION = 1;
/** At this size the log becomes the older one, and the one before is gone. */
const FULL_BYTES = 200_000;

export interface LoggedStop extends Verdict {
  time: string;
  host: string;
  session?: string | null;
  /** How many nudges its turn had before it. */
  nudges?: number;
  /** Only in shadow mode: both redacted, and cut to a line or two. */
  request?: string;
  reply?: string;
}

const logFiles = (): [older: string, latest: string] => [
  join(nudgeFolder(), "log.older.jsonl"),
  join(nudgeFolder(), "log.jsonl"),
];

export function logStop(stop: Omit<LoggedStop, "time">): void {
  const [older, latest] = logFiles();
  const size = statSync(latest, { throwIfNoEntry: false })?.size;
  if (size === undefined) mkdirSync(nudgeFolder(), { recursive: true, mode: 0o700 });
  else if (size > FULL_BYTES) renameSync(latest, older);
  const line = JSON.stringify({ version: VERSION, time: new Date().toISOString(), ...stop });
  appendFileSync(latest, `${line}\n`, { mode: 0o600 });
}

/** Oldest first. A line that was cut short, or is from a newer sayso, is passed over. */
export function loggedStops(): LoggedStop[] {
  const lines = logFiles().flatMap((file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n") : []));
  return lines.map(parseJson).flatMap((line) => {
    const { version, ...stop } = isRecord(line) ? line : {};
    // Only `logStop` writes this version.
    return version === VERSION ? [stop as unknown as LoggedStop] : [];
  });
}

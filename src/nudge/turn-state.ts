import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, FileError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { parseJson } from "../text/parse-json.js";
import { nudgeFolder } from "./switch.js";

const VERSION = 1;
const HOUR = 3_600_000;
const KEPT_FOR = 24 * HOUR;

/** A file name for any text: FNV-1a of 64 bits, as loading `node:crypto` would cost a hook several milliseconds. */
function nameFor(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}

function create(file: string, content = ""): boolean {
  try {
    writeFileSync(file, content, { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

function readNudge(file: string): string {
  const record = parseJson(readFileSync(file, "utf8"));
  if (isRecord(record) && record.version === VERSION && typeof record.reply === "string") return record.reply;
  throw new FileError(`${file} is damaged, or from a newer sayso\nUse one version of sayso in all your agents.`);
}

/** Removes turns that have been idle for a day. It looks once an hour, so that most stops pay for one `stat`. */
function expire(turns: string): void {
  const age = (path: string): number => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const swept = join(nudgeFolder(), "swept");
  if (age(swept) < HOUR) return;
  writeFileSync(swept, "");
  for (const name of readdirSync(turns)) {
    if (age(join(turns, name)) > KEPT_FOR) rmSync(join(turns, name), { recursive: true, force: true });
  }
}

/**
 * What is known of one user turn: a folder whose files are each made once and never changed. Making a file is
 * atomic, so two hooks that race need no lock, and one that is killed leaves none behind.
 */
export function openTurn(host: string, sessionId: string, turnId: string) {
  const turns = join(nudgeFolder(), "turns");
  const folder = join(turns, nameFor(JSON.stringify([host, sessionId, turnId])));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const nudgeFile = (number: number): string => join(folder, `nudge-${number}.json`);
  return {
    /** False if this stop was claimed before, by any process. */
    claim(stopId: string): boolean {
      const first = create(join(folder, `stop-${nameFor(stopId)}`));
      expire(turns);
      return first;
    },
    /** The replies nudged so far, oldest first. */
    nudges(): string[] {
      const count = readdirSync(folder).filter((name) => name.startsWith("nudge-")).length;
      return Array.from({ length: count }, (_, index) => readNudge(nudgeFile(index + 1)));
    },
    /** False if another stop took this number first. */
    addNudge: (number: number, reply: string) => create(nudgeFile(number), JSON.stringify({ version: VERSION, reply })),
    markInterrupted: () => void create(join(folder, "interrupted")),
    wasInterrupted: () => existsSync(join(folder, "interrupted")),
  };
}

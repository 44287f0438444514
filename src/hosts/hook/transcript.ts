import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { parseJson } from "../../text/parse-json.js";

const KIB = 1024;
const MIB = 1024 * KIB;
const NEWLINE = 0x0a;

/** Past any of these the reading ends, for a row that is passed over might be the request. */
export const TRANSCRIPT_LIMITS = {
  /** Of one row. As much as a model's API takes in a request, pictures and all. */
  row: 32 * MIB,
  /** Of the rows, in all, apart from tools' output. */
  parsed: 64 * MIB,
  /** Of the file, in all. */
  read: 512 * MIB,
} as const;

const CHUNK = 64 * KIB;
/** So much of a row shows what kind it is. */
const HEAD = KIB;

/** Where each line starts and ends, last first. */
function* linesBackward(file: number): Generator<[start: number, end: number]> {
  const buffer = Buffer.allocUnsafe(CHUNK);
  let end = fstatSync(file).size;
  const limit = Math.max(0, end - TRANSCRIPT_LIMITS.read);
  for (let position = end; position > limit; ) {
    const size = Math.min(CHUNK, position - limit);
    position -= size;
    let chunk = buffer.subarray(0, readSync(file, buffer, 0, size, position));
    for (let cut = chunk.lastIndexOf(NEWLINE); cut >= 0; cut = chunk.lastIndexOf(NEWLINE)) {
      yield [position + cut + 1, end];
      end = position + cut;
      chunk = chunk.subarray(0, cut);
    }
  }
  if (limit === 0) yield [0, end];
}

function textAt(file: number, start: number, length: number): string {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.toString("utf8", 0, readSync(file, buffer, 0, length, start));
}

function open(path: string | undefined): number | undefined {
  try {
    // Opening a pipe would block.
    return path && statSync(path).isFile() ? openSync(path, "r") : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The rows of a JSON Lines transcript, last first, without broken lines; none if it cannot be opened. A long row whose
 * head matches `toolOutput` is passed over unread.
 */
export function* rowsBackward(path: string | undefined, toolOutput?: RegExp): Generator<unknown> {
  const file = open(path);
  if (file === undefined) return;
  try {
    let budget: number = TRANSCRIPT_LIMITS.parsed;
    for (const [start, end] of linesBackward(file)) {
      const length = end - start;
      const passed = length > 4 * HEAD && toolOutput?.test(textAt(file, start, HEAD));
      // Even an empty line takes time.
      budget -= passed ? 256 : Math.max(length, 256);
      if (budget < 0 || (!passed && length > TRANSCRIPT_LIMITS.row)) return;
      const text = passed ? "" : textAt(file, start, length).trim();
      if (text.startsWith("{") && text.endsWith("}")) yield parseJson(text);
    }
  } finally {
    closeSync(file);
  }
}

const LAG_MS = 2000;

/** Reads until the host has written what is needed, or for two seconds, and gives the last reading. */
export async function onceWritten<T>(read: () => T, isComplete: (reading: T) => boolean): Promise<T> {
  const deadline = Date.now() + LAG_MS;
  for (;;) {
    const reading = read();
    if (isComplete(reading) || Date.now() > deadline) return reading;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

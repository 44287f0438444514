import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { parseJson } from "../../text/parse-json.js";

const KIB = 1024;
const MIB = 1024 * KIB;
const NEWLINE = 0x0a;

export const TRANSCRIPT_LIMITS = {
  /** A longer line is a tool's output or an image, and is passed over. */
  line: MIB,
  /** Of the other lines, in all. */
  parsed: 8 * MIB,
  /** Of the file, in all. */
  read: 32 * MIB,
  /** Of each end, when one turn fills a file that is too long to parse. */
  end: 256 * KIB,
} as const;

const CHUNK = 64 * KIB;

/** The whole lines between two offsets, last first. A line is valid only until the next one is asked for. */
function* linesBackward(file: number, start: number, end: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK);
  let later: Buffer[] = [];
  let length = 0;
  for (let position = end; position > start; ) {
    const size = Math.min(CHUNK, position - start);
    position -= size;
    let chunk = buffer.subarray(0, readSync(file, buffer, 0, size, position));
    for (let cut = chunk.lastIndexOf(NEWLINE); cut >= 0; cut = chunk.lastIndexOf(NEWLINE)) {
      const piece = chunk.subarray(cut + 1);
      if (length + piece.length <= TRANSCRIPT_LIMITS.line) yield length ? Buffer.concat([piece, ...later]) : piece;
      later = [];
      length = 0;
      chunk = chunk.subarray(0, cut);
    }
    length += chunk.length;
    if (length <= TRANSCRIPT_LIMITS.line) later.unshift(Buffer.from(chunk));
  }
  if (start === 0 && length <= TRANSCRIPT_LIMITS.line) yield Buffer.concat(later);
}

function headHolds(file: number, text: string): boolean {
  const head = Buffer.allocUnsafe(TRANSCRIPT_LIMITS.end);
  return head.subarray(0, readSync(file, head, 0, head.length, 0)).includes(text);
}

function* lines(file: number, turnId: string | undefined): Generator<Buffer> {
  const { size } = fstatSync(file);
  const { read, parsed, end } = TRANSCRIPT_LIMITS;
  if (size > parsed && turnId && headHolds(file, JSON.stringify(turnId))) {
    yield* linesBackward(file, size - end, size);
    yield* linesBackward(file, 0, end);
  } else yield* linesBackward(file, Math.max(0, size - read), size);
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
 * The rows of a JSON Lines transcript, last first, without broken lines; none if it cannot be opened. Given the id of
 * the current turn, the request is found however long a session's first turn has run.
 */
export function* rowsBackward(path: string | undefined, turnId?: string): Generator<unknown> {
  const file = open(path);
  if (file === undefined) return;
  try {
    let budget: number = TRANSCRIPT_LIMITS.parsed;
    for (const line of lines(file, turnId)) {
      // Even an empty line takes time.
      budget -= Math.max(line.length, 256);
      if (budget < 0) return;
      const text = line.toString().trim();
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

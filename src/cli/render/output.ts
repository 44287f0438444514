import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import type { Writable } from "node:stream";
import { codeOf } from "../../core/errors.js";
import { unwritable } from "../../files/writable.js";
import { escapedJson } from "../../text/escaped-json.js";

/** Node's own writer for a file takes a short write, as on a full disk, for a whole one. */
const writeWhole: Writable["_write"] = (chunk, _encoding, done) => {
  let failure: Error | undefined;
  try {
    writeFileSync(1, chunk);
  } catch (error) {
    failure = unwritable("stdout", error);
  }
  done(failure);
};

/**
 * Makes each write to stdout whole, or an error. A reader that has seen enough, as `head` does, is no error: the rest
 * is dropped, and the command runs on to its own exit code.
 */
export function guardOutput(): void {
  const stdout: Writable = process.stdout;
  const write = stdout instanceof Socket ? stdout._write.bind(stdout) : writeWhole;
  stdout._writev = undefined;
  stdout._write = (chunk, encoding, done) =>
    write(chunk, encoding, (error) => done(codeOf(error) === "EPIPE" ? null : error));
  // There is nowhere left to tell of this one.
  process.stderr.on("error", () => {});
}

/** Users' text without the control characters by which it could drive a terminal. Line breaks and tabs stay. */
export const printable = (text: string): string => text.replace(/(?![\n\t])\p{Cc}/gu, "\uFFFD");

/** A result, to stdout. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${escapedJson(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined))}\n`);
}

/** A warning, an error or a note on progress, to stderr. */
export function warn(message: string): void {
  process.stderr.write(`sayso: ${printable(message).replaceAll("\n", "\n  ")}\n`);
}

/** Rows of cells as aligned lines. */
export function columns(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  const line = (row: readonly string[]): string => row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
